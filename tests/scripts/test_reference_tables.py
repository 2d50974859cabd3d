from kemsoc.spec import isa, registers
from scripts.reference_tables import PAGE, render


def test_the_programmers_guide_is_fresh():
    page = PAGE.read_text(encoding="utf-8")
    assert page == render(), "run `python scripts/reference_tables.py`"
    assert all(f"| `{name}` |" in page for name in (*isa.COMMANDS, *(each.name for each in registers.REGISTERS)))
