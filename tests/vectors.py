"""Where other people's vector files lie. The repository holds none, and only CI is sure to have them."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "vectors"


def cctv_case(case, id):
    lines = (FOLDER / "cctv" / case / f"{id.upper()}.txt").read_text().splitlines()
    return {name: bytes.fromhex(value) for name, value in (line.split(" = ") for line in lines)}
