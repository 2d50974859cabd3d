"""`kemsoc bench`."""

from dataclasses import replace
from itertools import count

import kemsoc
from kemsoc.spec.lizard import LIZARD_SCHEMES
from kemsoc.spec.schemes import SCHEMES

OPERATIONS = ["keygen", "encaps", "decaps"]
KERNELS = ["ntt", "inverse_ntt", "product", "sum", "uniform", "noise", "helprec", "rec", "keccak_f"]


def test_every_scheme_by_default(cli):
    rows = cli("bench", "--target", "native", "--json").json
    for id in SCHEMES:
        kernels = [name for name in KERNELS if id == "newhope-usenix" or name not in ("helprec", "rec")]
        assert [row["operation"] for row in rows if row["scheme"] == id] == OPERATIONS + kernels
    for id, scheme in LIZARD_SCHEMES.items():
        operations = OPERATIONS if scheme.kem else ["keygen"]
        assert [row["operation"] for row in rows if row["scheme"] == id] == [*operations, "transpose", "multiply_add"]
    assert {tuple(row) for row in rows} == {("scheme", "target", "impl", "operation", "cycles", "kind")}
    assert {(row["target"], row["impl"], row["kind"]) for row in rows} == {("native", "c", "measured")}


def test_the_accelerator_beside_c(cli):
    outcome = cli("bench", "--scheme", "newhope512cpa")
    assert "simulated" in outcome.line("Cycles")[3]
    for operation in [*OPERATIONS, "ntt", "keccak_f"]:
        _, _, accel, in_c, speed_up = (word.replace(",", "") for word in outcome.line(operation))
        assert speed_up == f"{int(in_c) / int(accel):.1f}x"
        assert int(in_c) > 10 * int(accel)


def test_lizards_rate_comes_with_its_caveat(cli):
    outcome = cli("bench", "--target", "cortex-a53-32", "--impl", "asm", "--scheme", "lizard-kem-n536")
    cycles = int(outcome.line("multiply_add")[-1].replace(",", ""))
    assert outcome.line(f"{1024 * 536 * 16 / cycles:.2f}")[0] == "lizard-kem-n536"
    assert "no cache misses" in outcome.out


def test_chosen_schemes_and_one_impl(cli):
    chosen = ["--scheme", "kyber512", "--scheme", "newhope512cpa", "--scheme", "KYBER-512"]
    rows = cli("bench", *chosen, "--impl", "accel", "--json").json
    assert [row["scheme"] for row in rows] == ["kyber512"] * 10 + ["newhope512cpa"] * 10
    assert {(row["impl"], row["kind"], type(row["cycles"])) for row in rows} == {("accel", "simulated", int)}


def test_the_figure_is_the_mean_of_ten_exchanges(cli, monkeypatch):
    cycles, keygen = count(0, 2), kemsoc.Kem.keygen
    monkeypatch.setattr(kemsoc.Kem, "keygen", lambda kem, coins: replace(keygen(kem), cycles=next(cycles)))
    assert cli("bench", "--target", "native", "--scheme", "kyber512", "--json").json[0]["cycles"] == 9


def test_a_target_without_a_counter(cli, monkeypatch):
    keygen = kemsoc.Kem.keygen
    monkeypatch.setattr(kemsoc.Kem, "keygen", lambda kem, coins: replace(keygen(kem), cycles=None))
    arguments = ["bench", "--target", "native", "--scheme", "kyber512"]
    assert cli(*arguments).line("keygen")[2:] == ["no", "counter"]
    assert cli(*arguments, "--json").json[0]["cycles"] is None


def test_different_secrets_exit_with_1(cli, faulty_decaps):
    outcome = cli("bench", "--target", "native", status=1)
    assert "different secrets" in outcome.err
    assert outcome.out == ""
