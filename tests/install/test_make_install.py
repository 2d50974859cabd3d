"""`make install`, and a program built against what it installs."""

import os
import shlex
import subprocess
from importlib import metadata
from pathlib import Path

from kemsoc.support.toolchains import PKG_CONFIG, WARNINGS
from tests.schemes.cases import exchange

ROOT = Path(__file__).resolve().parents[2]

PROGRAM = """
#include <kemsoc.h>
#include <stdio.h>

/* Replaces the library's own. */
int kemsoc_randombytes(uint8_t *out, size_t length) { return fread(out, 1, length, stdin) != length; }

int main(void) {
    uint8_t pk[KEMSOC_ML_KEM_768_PK_BYTES], sk[KEMSOC_ML_KEM_768_SK_BYTES], ct[KEMSOC_ML_KEM_768_CT_BYTES];
    uint8_t ss[2][KEMSOC_ML_KEM_768_SS_BYTES];
    if (kemsoc_init(0) || kemsoc_ml_kem_768_keypair(pk, sk) || kemsoc_ml_kem_768_enc(ct, ss[0], pk))
        return 1;
    return kemsoc_ml_kem_768_dec(ss[1], ct, sk) || fwrite(ss, sizeof ss, 1, stdout) != 1;
}
"""


def make_install(*settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    return subprocess.run(["make", "install", *settings], cwd=ROOT, env=environment, capture_output=True, text=True)


def test_a_program_builds_against_a_staged_library(tmp_path):
    PKG_CONFIG.version()
    prefix, stage = tmp_path / "my prefix", tmp_path / "stage"
    result = make_install(f"PREFIX={prefix}", f"DESTDIR={stage}", "CFLAGS=-O0")  # which halves the time
    assert result.returncode == 0, result.stderr
    Path(f"{stage}{prefix}").rename(prefix)  # as a package manager would
    assert [path for path in stage.rglob("*") if path.is_file()] == []
    files = {path.relative_to(prefix).as_posix() for path in prefix.rglob("*") if path.is_file()}
    assert files == {"include/kemsoc.h", "lib/libkemsoc.a", "lib/pkgconfig/kemsoc.pc"}

    def ask(*options):
        environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
        return shlex.split(subprocess.check_output(["pkg-config", *options, "kemsoc"], env=environment, text=True))

    assert ask("--modversion") == [metadata.version("kemsoc")]
    (tmp_path / "main.c").write_text(PROGRAM)
    lizard = "-Wl,--require-defined=kemsoc_lizard_kem_n536_dec"
    subprocess.run(["gcc", *WARNINGS, "main.c", lizard, *ask("--cflags", "--libs")], cwd=tmp_path, check=True)
    expected = exchange("ml-kem-768")
    secrets = subprocess.check_output([tmp_path / "a.out"], input=expected.keygen_coins + expected.encaps_coins)
    assert secrets == 2 * expected.ss


def test_what_cannot_work_is_named(tmp_path):
    for settings, message in [
        (["PREFIX=relative"], "PREFIX must be an absolute path"),
        ([f"PREFIX={tmp_path}", f"CC={tmp_path}/cc"], "cc is missing"),
    ]:
        result = make_install(*settings)
        assert result.returncode != 0 and message in result.stderr
