"""A `.bit` file as the target, where it is none that can run. `make test-bitstream` runs a real one."""

import pytest

SYNC = bytes.fromhex("ffffffff aa995566")
WRITE_ID_CODE = bytes.fromhex("30018001")
XC7A35T, XC7K325T = bytes.fromhex("0362d093"), bytes.fromhex("03651093")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not a bitstream for an Arty A7"),
        (b"<!DOCTYPE html>", "not a bitstream for an Arty A7"),
        (SYNC + WRITE_ID_CODE + XC7K325T, "not a bitstream for an Arty A7"),
        (SYNC + WRITE_ID_CODE + XC7A35T[:2], "cut short"),
        (bytes(2**24 + 1), "too large"),
    ],
    ids=["empty", "a web page", "another chip", "cut short", "huge"],
)
def test_a_wrong_file_is_named(cli, tmp_path, contents, message):
    file = tmp_path / "top [red].BIT"
    file.write_bytes(contents)
    said = " ".join(cli("exchange", "--target", file, status=2).err.split())
    assert message in said and file.name in said


def test_a_missing_file_is_no_serial_port(cli, tmp_path):
    assert "`kemsoc build` makes one" in " ".join(cli("exchange", "--target", tmp_path / "a.bit", status=2).err.split())
