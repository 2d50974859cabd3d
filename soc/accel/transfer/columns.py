"""What NewHope does with the entries i + 256j that belong to key bit i: Decode, HelpRec and Rec."""

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from kemsoc.spec.isa import BLOCK_ENTRIES

from ..features import RING_SHAPE, Features
from ..pipeline import delayed
from ..ram import WipedRam
from .packing import PAIR

_SHIFT = 31  # (x * ceil(2^31 / q)) >> 31 is x // q, since x * q < 2^31


class Mode(enum.Enum, shape=3):
    DECODE = 0  # entries in, bits out
    DITHER = 1  # bits in
    HELP = 2  # entries in
    PUT_HINTS = 3  # anything in, hints out
    GET_HINTS = 4  # hints in
    RECONCILE = 5  # entries in, bits out


class Columns(wiring.Component):
    """Takes entries in their natural order, a pair a cycle, and keeps what it needs of each column in a memory.

    The three functions all sum |x − k·q| over a column, with x = 8v + 4β, and compare the sum with a limit. They differ
    in the multiple k, which follows from ⌊x / q⌋. `start` comes before entry 0, and not while
    `wiping`. Seven cycles of latency; everything stalls while `o` is not ready.
    """

    def __init__(self, features: Features) -> None:
        self._features = features
        super().__init__(
            {
                "ring": In(RING_SHAPE),
                "mode": In(Mode),
                "start": In(1),
                "i": In(stream.Signature(PAIR)),
                "o": Out(stream.Signature(PAIR)),
                "idle": Out(1),
                "wiping": Out(1),
                "clean": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        reconciles = self._features.reconciliation
        # `digits` holds ⌊x / q⌋ of each entry until the column is complete, and its hints from then on.
        column = data.StructLayout({"sum": 18, "dither": 1, "digits": data.ArrayLayout(3, 4)})
        columns = data.ArrayLayout(column, 2)
        m.submodules.memory = memory = WipedRam(columns.size, BLOCK_ENTRIES // 2)

        def constant(of: object) -> Signal:
            return self._features.constant(m, self.ring, of)

        def mode(which: Mode) -> Signal:
            return delayed(m, self.mode == which) if reconciles else Const(which is Mode.DECODE)

        decode, dither, help_, put_hints, get_hints, reconcile = map(mode, Mode)
        q, reciprocal = constant(lambda ring: ring.q), constant(lambda ring: -(-(2**_SHIFT) // ring.q))
        last_block = constant(lambda ring: ring.n // BLOCK_ENTRIES - 1)
        threshold = constant(lambda ring: 8 * (ring.n // BLOCK_ENTRIES * ring.q // 4))
        limit = delayed(m, Mux(decode, threshold, Mux(help_, 2 * q, 8 * q)))

        place0 = Signal(data.StructLayout({"pair": range(BLOCK_ENTRIES // 2), "block": 2}))
        valid = Signal(6)  # of stages 1 to 6
        advance = ~self.o.valid | self.o.ready
        # Decode and Rec are the last to use the columns, so the wipe starts at once.
        m.d.sync += self.wiping.eq(memory.wipe | (self.wiping & ~memory.clean))
        m.d.comb += self.i.ready.eq(advance), memory.read_enable.eq(advance), memory.read_address.eq(place0.pair)
        m.d.comb += self.idle.eq(~valid.any() & ~self.o.valid), self.clean.eq(memory.clean)
        with m.If(advance):
            m.d.sync += valid.eq(Cat(self.i.valid, valid)), place0.eq(place0.as_value() + self.i.valid)
            place3 = delayed(m, place0, 3)
            place5 = delayed(m, place3, 2)
            place6 = delayed(m, place5)
            complete6 = place6.block == last_block
            m.d.sync += self.o.valid.eq(valid[-1] & (put_hints | ((decode | reconcile) & complete6)))
            m.d.comb += memory.write_enable.eq(valid[-1]), memory.write_address.eq(place6.pair)
            m.d.comb += memory.wipe.eq(valid[-1] & (decode | reconcile) & complete6 & place6.pair.all())

            for lane in range(2):
                v1, column1 = delayed(m, self.i.payload[lane]), columns(memory.read_data)[lane]
                # Decode measures from (q - 1) / 2, which is 4q - 4 at this scale.
                x2 = delayed(m, Cat(0, 0, decode | (help_ & column1.dither), v1))
                column3 = delayed(m, column1, 2)
                floor3 = delayed(m, x2 * reciprocal)[_SHIFT:][:3]

                # Rec measures from the nearest multiple of q that is congruent to its hints modulo 8.
                hint3, last_hint3 = column3.digits[place3.block][:2], column3.digits[3][:2]
                residue3 = (floor3 - last_hint3 - Mux(place3.block == 3, 0, 2 * hint3))[:3].as_signed()
                multiple3 = Mux(decode, 4, Mux(help_, floor3 + floor3[0], floor3 - residue3))
                multiple4 = delayed(m, -multiple3, shape=range(-11, 4))
                distance5 = delayed(m, delayed(m, x2, 2) + multiple4 * q, shape=range(-(2**16), 2**16))

                column5, column6 = delayed(m, column3, 2), Signal(column, name=f"column6_{lane}")
                v5, floor5 = delayed(m, v1[:2], 4), delayed(m, floor3, 2)
                negative5 = distance5[-1]
                magnitude5 = distance5[:-1] ^ negative5.replicate(len(distance5) - 1)
                m.d.sync += column6.eq(column5)
                m.d.sync += column6.sum.eq(Mux(place5.block == 0, 0, column5.sum) + magnitude5 + negative5)
                with m.If(dither):
                    m.d.sync += column6.dither.eq(v5)
                with m.If(help_ | get_hints):
                    m.d.sync += column6.digits.eq(Cat(column5.digits[1:], Mux(help_, floor5, v5)))

                near6, written = column6.sum < limit, columns(memory.write_data)[lane]
                m.d.comb += written.eq(column6)
                with m.If(help_ & complete6):
                    z = [(digit + near6)[1:3] for digit in column6.digits]
                    hints = [(z[0] - z[3])[:2], (z[1] - z[3])[:2], (z[2] - z[3])[:2], Cat(~near6, z[3][0])]
                    m.d.comb += [digit.eq(hint) for digit, hint in zip(written.digits, hints, strict=True)]
                hint6 = Array(digit[:2] for digit in column6.digits)[place6.block]
                m.d.sync += self.o.payload[lane].eq(Mux(put_hints, hint6, near6))

        with m.If(self.start):
            m.d.sync += place0.eq(0)
        return m
