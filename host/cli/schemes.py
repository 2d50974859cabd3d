"""`kemsoc schemes`: the sizes and the standing of each scheme."""

from typing import Annotated

import typer

from kemsoc.host.cli import options, output
from kemsoc.host.targets import connect
from kemsoc.spec.all_schemes import ALL_SCHEMES
from kemsoc.spec.any_scheme import AnyScheme

_SIZES = {"pk_bytes": "pk", "sk_bytes": "sk", "short_sk_bytes": "short sk", "ct_bytes": "ct", "ss_bytes": "ss"}
_NOTES = (
    "Sizes are in bytes.",
    "ML-KEM is the standard (FIPS 203) and the one to deploy.",
    "The others are for research and comparison.",
    "Lizard did not pass NIST's first round, and Lizard.KEM is not constant-time. Lizard.CCA offers keygen alone.",
    "A passively secure (CPA) key pair serves one exchange only.",
)


def schemes(
    scheme: options.Schemes = None,
    target: Annotated[
        str | None, typer.Option("--target", metavar="TARGET", help="Only the schemes that this target runs.")
    ] = None,
    impl: options.Impl = None,
    butterflies: options.Butterflies = None,
    json: options.Json = False,
) -> None:
    """List the schemes, with their sizes and standing."""
    listed = options.find_schemes(scheme) or list(ALL_SCHEMES.values())
    if target is not None or impl is not None or butterflies is not None:
        with connect("sim" if target is None else target, impl=impl, butterflies=butterflies) as device:
            listed = [each for each in listed if each.id in device.schemes]
    rows = [_describe(each) for each in listed]
    if json:
        output.show_json(rows)
        return
    table = output.table(
        *map(output.text_column, ["scheme", "standing", "security"]), *map(output.number_column, _SIZES.values())
    )
    for row in rows:
        table.add_row(*("-" if value is None else str(value) for value in row.values()))
    output.show(table, *_NOTES)


def _describe(scheme: AnyScheme) -> dict[str, str | int | None]:
    return {
        "scheme": scheme.id,
        "standing": scheme.standing,
        "security": "CCA" if scheme.cca else "CPA",
        **{size: getattr(scheme, size) or None for size in _SIZES},
    }
