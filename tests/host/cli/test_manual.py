"""The examples of the README and the manual. A page's examples run in order, in one folder."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
import typer

import kemsoc
from kemsoc.host.cli.commands import app
from kemsoc.support.toolchains import WARNINGS

ROOT = Path(__file__).resolve().parents[3]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}

# Other commands need a board or take minutes, and have tests of their own. Here their arguments are only parsed.
QUICK = re.compile(r"kemsoc (keygen|encaps|decaps|profile(?!.*/tmp)|exchange --target cortex-m4)|cmp |openssl ")
# It goes into the reader's own SoC, as examples/litex_soc shows.
FRAGMENT = "add_accelerator(soc"


def blocks(text, language=r"\w+"):
    return re.findall(rf"^```({language})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(program):
    lines = (line for text in PAGES.values() for _, block in blocks(text, "sh") for line in block.splitlines())
    return sorted({tuple(words[1:]) for line in lines if (words := shlex.split(line, comments=True))[:1] == [program]})


@pytest.mark.parametrize("words", commands("kemsoc"), ids=" ".join)
def test_a_command_takes_the_arguments_shown(words):
    command = typer.main.get_command(app).commands[words[0]]
    context = command.make_context(words[0], list(words[1:]))
    assert context.params.keys() == {parameter.name for parameter in command.params}


def test_every_make_target_exists():
    targets = set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
    shown = {word for words in commands("make") if "-C" not in words for word in words if "=" not in word}
    assert shown and shown <= targets


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}, target


@pytest.mark.parametrize(
    "page", sorted(page for page, text in PAGES.items() if blocks(text, "python") or QUICK.search(text))
)
def test_examples_run(page, cli, session_device, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    for language, block in blocks(PAGES[page]):
        if language == "python" and FRAGMENT not in block:
            exec(block, {"kemsoc": kemsoc, "device": session_device("native", "c")})
        elif language == "c" and "int main(" in block:
            Path("main.c").write_text(block)
            subprocess.run(["gcc", *WARNINGS, "-fsyntax-only", f"-I{ROOT}/sw/include", "main.c"], check=True)
        elif language == "sh":
            for program, *arguments in (
                shlex.split(line, comments=True) for line in block.splitlines() if QUICK.match(line)
            ):
                if program == "kemsoc":
                    cli(*arguments)
                elif program == "openssl":
                    request.getfixturevalue("openssl")(" ".join(arguments))
                else:
                    subprocess.run([program, *arguments], check=True)
    if Path("a.out").exists():
        subprocess.run(["./a.out"], check=True)
