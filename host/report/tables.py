"""The main table, and its forms in Markdown and LaTeX."""

import re

from kemsoc.host.measure.compare.results import Results
from kemsoc.host.report.cells import cycles_cell
from kemsoc.host.report.wording import times
from kemsoc.spec.any_scheme import OPERATIONS

TEXT_HEADERS = ("scheme", "target", "impl", "kind")
NUMBER_HEADERS = (*OPERATIONS, "over accel")
CAPTION = "Cycles of one exchange with the same coins. The last column is its sum over the accelerator's."

_PAGE_ROWS = 45
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "×": r"$\times$"}
_LATEX |= {"±": r"$\pm$", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {character: "\\" + character for character in "&%$#_{}"}

Block = list[list[str]]


def main_table(results: Results) -> list[Block]:
    """A block of rows for each scheme."""
    return [
        [
            [
                *(scheme, *place, row.label),
                *(cycles_cell(results.row(scheme, place, operation)) for operation in OPERATIONS),
                times(ratio) if (ratio := results.ratio(scheme, place)) else "",
            ]
            for place, row in results.places.items()
            if results.row(scheme, place, "keygen")
        ]
        for scheme in results.schemes
    ]


def markdown(blocks: list[Block]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", cell) for cell in cells) + " |\n"

    rule = "|---" * len(TEXT_HEADERS) + "|--:" * len(NUMBER_HEADERS) + "|\n"
    body = "".join(line(row) for block in blocks for row in block)
    return f"{line([*TEXT_HEADERS, *NUMBER_HEADERS])}{rule}{body}\n{CAPTION}\n"


def latex(blocks: list[Block]) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in cells) + " \\\\\n"

    long = sum(map(len, blocks)) > _PAGE_ROWS
    environment, packages = ("longtable", "booktabs,longtable") if long else ("tabular", "booktabs")
    return (
        f"% {CAPTION}\n% Needs \\usepackage{{{packages}}}\n"
        f"\\begin{{{environment}}}{{{'l' * len(TEXT_HEADERS)}{'r' * len(NUMBER_HEADERS)}}}\n\\toprule\n"
        + line([*TEXT_HEADERS, *NUMBER_HEADERS])
        + ("\\midrule\n\\endhead\n" if long else "\\midrule\n")
        + "\\midrule\n".join("".join(map(line, block)) for block in blocks)
        + f"\\bottomrule\n\\end{{{environment}}}\n"
    )
