"""`kemsoc exchange`."""

import pytest

import kemsoc
from kemsoc.spec.schemes import SCHEMES
from kemsoc.support import cache

QUICK = ("--scheme", "newhope512cpa")  # the least work for the baseline


def origins(rows):
    return [(row["operation"], row["target"], row["impl"], row["kind"]) for row in rows]


def test_the_default_is_newhope1024cca_on_the_accelerator_beside_c(cli):
    outcome = cli("exchange")
    assert outcome.out.startswith("newhope1024cca:")
    for operation in ("keygen", "encaps", "decaps"):
        _, _, target, impl, cycles, in_c, speed_up, kind = outcome.line(operation)
        assert (target, impl, kind) == ("sim", "accel", "simulated")
        ratio = int(in_c.replace(",", "")) / int(cycles.replace(",", ""))
        assert speed_up == f"{ratio:,.1f}x"
        assert ratio > 10
    assert outcome.line("Alice's")[-1] == outcome.line("Bob's")[-1]
    assert "Both sides hold the same secret." in outcome.out


def test_a_peer_on_another_target(cli):
    result = cli("exchange", *QUICK, "--peer", "native", "--json").json
    assert list(result) == ["scheme", "agree", "fingerprints", "steps", "baseline"]
    assert result["agree"] is True
    assert result["fingerprints"]["alice"] == result["fingerprints"]["bob"]
    assert origins(result["steps"]) == [
        ("keygen", "sim", "accel", "simulated"),
        ("encaps", "native", "c", "measured"),
        ("decaps", "sim", "accel", "simulated"),
    ]
    assert origins(result["baseline"]) == [("keygen", "sim", "c", "simulated"), ("decaps", "sim", "c", "simulated")]


def test_plain_c_is_simulated_once_and_then_said_to_be_kept(cli):
    first = cli("exchange", *QUICK, "--json").json["baseline"]
    again = cli("exchange", *QUICK)
    assert [again.line(row["operation"])[5] for row in first] == [f"{row['cycles']:,}" for row in first]
    assert "kept from an earlier exchange" in again.out


def test_trace(cli, tmp_path):
    cli("exchange", *QUICK, "--peer", "native", "--trace", tmp_path / "waves.fst")
    assert (tmp_path / "waves.fst").stat().st_size > 10_000


def test_the_waveform_of_a_failed_exchange_is_kept(cli, monkeypatch, tmp_path):
    def fail(*arguments):
        raise kemsoc.DeviceError("it broke")

    monkeypatch.setattr(kemsoc.Kem, "keygen", fail)
    cli("exchange", *QUICK, "--trace", tmp_path / "waves.fst", status=1)
    assert [file.name for file in tmp_path.iterdir()] == ["waves.fst"]


def test_a_cache_that_cannot_be_written_still_serves_its_builds(cli, monkeypatch):
    for target, impl in (("sim", "accel"), ("sim", "c"), ("native", "c")):
        kemsoc.connect(target, impl=impl).close()
    build = cache.build
    monkeypatch.setattr(cache, "recall", lambda kind, inputs: None)
    monkeypatch.setattr(cache, "is_writable", lambda path: False)
    monkeypatch.setattr(cache, "build", lambda kind, *rest: pytest.fail() if "baseline" in kind else build(kind, *rest))
    assert len(cli("exchange", *QUICK, "--peer", "native", "--json").json["baseline"]) == 2


def test_short_key_and_loose_spelling(cli):
    outcome = cli("exchange", "--target", "NATIVE", "--scheme", "MLKEM768", "--short-sk")
    assert outcome.out.startswith("ml-kem-768:")
    assert f"secret key {SCHEMES['ml-kem-768'].short_sk_bytes} bytes" in outcome.out
    assert outcome.line("keygen")[2] == "native"
    assert "plain C" not in outcome.out


def test_each_run_has_a_new_secret(cli):
    first, second = (cli("exchange", "--target", "native", "--json").json["fingerprints"] for _ in range(2))
    assert first != second


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_no_part_of_the_secret_is_shown(cli, monkeypatch, form):
    results, decaps = [], kemsoc.Kem.decaps

    def recording(*arguments):
        results.append(decaps(*arguments))
        return results[-1]

    monkeypatch.setattr(kemsoc.Kem, "decaps", recording)
    outcome = cli("exchange", "--target", "native", *form)
    (secret,) = (result.ss for result in results)
    assert not any(secret[i : i + 4].hex() in outcome.out + outcome.err for i in range(len(secret) - 3))


def test_different_secrets_exit_with_1(cli, faulty_decaps):
    outcome = cli("exchange", "--target", "native", status=1)
    assert "different secrets" in outcome.err
    assert "same secret" not in outcome.out
    assert cli("exchange", "--target", "native", "--json", status=1).json["agree"] is False
