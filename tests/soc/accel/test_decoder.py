import pytest

from kemsoc.soc.accel.decoder import RECONCILIATION, Decoder
from kemsoc.soc.accel.features import Features
from kemsoc.soc.accel.transfer.compression import compressed_widths
from kemsoc.spec.isa import COMMANDS, HASH, LAYOUTS, Coding, Distribution
from kemsoc.spec.registers import Cause
from kemsoc.spec.schemes import COMPACT512, COMPACT768, KYBER, NEWHOPE512, NEWHOPE1024, RINGS, SCHEMES
from tests.soc.accel.streams import configure, simulate

OPCODE_BITS = HASH["op"].offset + HASH["op"].width


def causes(ring, words, features=None):
    decoder, found = Decoder(features or Features.of()), []

    async def testbench(ctx):
        await configure(ctx, decoder, ring=RINGS.index(ring))
        for word in words:
            ctx.set(decoder.word, word)
            found.append(ctx.get(decoder.cause))

    simulate(decoder, testbench)
    return found


def sound(name, **fields):
    """A command with the least that it must have, and these fields as raw bits."""
    command = COMMANDS[name]
    layout, word = LAYOUTS[command.engine], command.encode()
    least = {field: 1 for field in ("units", "blocks", "width") if field in command.fields}
    values = {field: getattr(value, "value", value) for field, value in (least | fields).items()}
    return word | sum(value << layout[field].offset for field, value in values.items())


def test_every_command_is_accepted():
    assert set(causes(NEWHOPE1024, map(sound, COMMANDS))) == {Cause.NONE}


def test_every_other_opcode_is_unknown():
    unknown = set(range(2**OPCODE_BITS)) - {command.encode() for command in COMMANDS.values()}
    assert set(causes(NEWHOPE1024, unknown)) == {Cause.UNKNOWN_OPCODE}


def test_a_bit_outside_the_fields_is_a_bad_operand():
    words = []
    for name, command in COMMANDS.items():
        fields = [LAYOUTS[command.engine][field] for field in command.fields]
        used = {bit for field in fields for bit in range(field.offset, field.offset + field.width)}
        words += [sound(name) | 1 << bit for bit in range(OPCODE_BITS, 32) if bit not in used]
    assert set(causes(NEWHOPE1024, words)) == {Cause.BAD_OPERAND}


RANGES = [
    (KYBER, "START", {}, "extra", range(2)),
    (KYBER, "PAD", {}, "extra", range(3)),
    (KYBER, "SAMPLE", {}, "extra", range(3)),
    (KYBER, "SAMPLE", {}, "batch", range(3)),
    (KYBER, "SAMPLE", {}, "distribution", [each.value for each in Distribution]),
    *((KYBER, name, {}, "units", range(1, 128)) for name in ("READ", "ABSORB_INPUT")),
    *((KYBER, name, {}, "blocks", range(1, 5)) for name in ("PACK", "UNPACK", "CHECK", "LOOP")),
    *((KYBER, name, {}, "width", range(1, 15)) for name in ("PACK", "UNPACK", "CHECK", "LOOP")),
    (KYBER, "PACK", {}, "coding", [Coding.RAW.value, Coding.ROUNDED.value]),
    *((KYBER, "UNPACK", {"coding": each}, "width", range(1, 12)) for each in Coding if each is not Coding.RAW),
    (COMPACT512, "MULTIPLY", {}, "emit", [0]),
    (KYBER, "MULTIPLY", {}, "emit", [0, 1]),
    *((ring, "PACK", {"coding": Coding.ROUNDED}, "width", compressed_widths(ring.q)) for ring in RINGS),
    *(
        (ring, name, {}, "slot", range(slots))
        for ring, slots in ((KYBER, 4), (NEWHOPE512, 2), (COMPACT768, 1), (NEWHOPE1024, 1))
        for name in ("KEEP", "KEEP_STREAM", "MULTIPLY")
    ),
]


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_the_range_of_each_field(ring):
    cases = {
        (name, field, value, sound(name, **others, **{field: value})): value in allowed
        for of, name, others, field, allowed in RANGES
        if of == ring
        for value in range(2 ** LAYOUTS[COMMANDS[name].engine][field].width)
    }
    found = dict(zip(cases, causes(ring, [word for *_, word in cases]), strict=True))
    assert found == {case: Cause.NONE if allowed else Cause.BAD_OPERAND for case, allowed in cases.items()}


def test_reconciliation_needs_1024_entries():
    assert set(causes(NEWHOPE512, map(sound, RECONCILIATION))) == {Cause.BAD_OPERAND}


def test_units_that_were_left_out_are_unsupported():
    words = [*map(sound, (*RECONCILIATION, "SEND_KEYSTREAM")), sound("SAMPLE", distribution=Distribution.BINOMIAL16)]
    assert set(causes(NEWHOPE1024, words, Features.of([SCHEMES["newhope1024cca"]]))) == {Cause.UNSUPPORTED}
