"""The public header, and the description of the library."""

import subprocess
import sys

import pytest
from elftools.elf.elffile import ELFFile

from kemsoc.errors import InputError
from kemsoc.spec.schemes import SCHEMES
from kemsoc.support import toolchains
from kemsoc.sw import library, public_header


def test_the_public_header_is_up_to_date():
    assert public_header.PATH.read_text() == public_header.render(), "run: python -m kemsoc.sw.public_header"


@pytest.mark.parametrize(("compiler", "language", "standard"), [("gcc", "c", "c11"), ("g++", "c++", "c++11")])
def test_the_public_header_stands_alone_and_has_every_size(compiler, language, standard):
    lines = [f'#include "{public_header.PATH}"', "#include <assert.h>"]
    for scheme in SCHEMES.values():
        for value in ("pk", "sk", "short_sk", "ct", "ss", "keygen_coins", "encaps_coins"):
            if size := getattr(scheme, f"{value}_bytes"):
                lines.append(f'static_assert(KEMSOC_{scheme.c_name.upper()}_{value.upper()}_BYTES == {size}, "");')
    command = [compiler, "-x", language, f"-std={standard}", "-Wpedantic", *toolchains.WARNINGS, "-fsyntax-only", "-"]
    result = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_every_global_symbol_has_the_prefix(load_library):
    with open(load_library(("ml-kem-512",))._name, "rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        defined = [symbol.name for symbol in symbols if symbol["st_shndx"] != "SHN_UNDEF"]
    assert "kemsoc_ml_kem_512_enc" in defined and "kemsoc_ml_kem_768_enc" not in defined
    assert [name for name in defined if not name.startswith("kemsoc_")] == []


def test_software_needs_no_gateware_tools(tmp_path):
    script = (
        "import pathlib, sys; from kemsoc.sw import library; library.generate('c', pathlib.Path(sys.argv[1]));"
        "print([name for name in ('amaranth', 'litex', 'migen') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "[]"


def test_an_unknown_back_end_is_refused(tmp_path):
    with pytest.raises(InputError, match="choose from c, accel"):
        library.generate("fortran", tmp_path)
