import hashlib

from kemsoc.soc.accel.hash.keccak import Round
from kemsoc.spec.tables import keccak_round_constants
from tests.soc.accel.streams import join, simulate, split


def test_24_rounds_are_the_permutation_of_shake128():
    unit, message = Round(), bytes(range(167))

    async def testbench(ctx):
        lanes = join(8, 8, message + b"\x9f" + bytes(32))
        for constant in keccak_round_constants():
            ctx.set(unit.constant, constant)
            for port, lane in zip(unit.i, lanes, strict=True):
                ctx.set(port, lane)
            lanes = [ctx.get(port) for port in unit.o]
        assert bytes(split(8, 8, lanes[:21])) == hashlib.shake_128(message).digest(168)

    simulate(unit, testbench)
