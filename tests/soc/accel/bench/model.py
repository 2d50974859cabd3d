"""What each command does, one command after another, with FIFOs that never fill.

A command must come after those that feed it. One that the accelerator gives no meaning fails an assertion.
"""

from dataclasses import dataclass, replace
from functools import cache

from kemsoc.model import arithmetic, codec, reconciliation, sampling, symmetric
from kemsoc.soc.accel.arithmetic import transforms
from kemsoc.soc.accel.features import BUTTERFLIES
from kemsoc.spec.isa import (
    BLOCK_ENTRIES,
    OPERAND_ENTRIES,
    SEEDS,
    Action,
    Batch,
    Coding,
    Distribution,
    Factor,
    Function,
    Source,
)
from kemsoc.spec.schemes import SEED_BYTES, Layout, Uniform

from .build import ORIGIN

BATCH_ENTRIES = {Batch.OF_64: 64, Batch.OF_256: 256}
HASHES = {
    Function.SHA3_256: lambda message, length: symmetric.sha3_256(message),
    Function.SHA3_512: lambda message, length: symmetric.sha3_512(message),
    Function.SHAKE128: symmetric.shake128,
    Function.SHAKE256: symmetric.shake256,
}
DIGEST_BYTES = {Function.SHA3_256: 32, Function.SHA3_512: 64}


def eta(distribution):
    """None for a uniform distribution."""
    return int(distribution.name.removeprefix("BINOMIAL")) if "BINOMIAL" in distribution.name else None


def sample(ring, distribution, stream):
    """The residues of all the entries that these bytes give."""
    if eta(distribution):
        return sampling.centred_binomial(ring, eta(distribution), stream)
    if distribution is Distribution.UNIFORM12:
        return [field for field in codec.unpack(12, stream) if field < ring.q]
    return sampling.rejection_sample(ring, Uniform(16, signed=distribution is Distribution.UNIFORM16_SIGNED), stream)


def decompress(ring, width, coding, fields):
    if coding is Coding.RAW:
        return list(fields)
    if coding is Coding.FLOORED:
        return [field * ring.q >> width for field in fields]
    rounded = codec.decompress(ring, width, fields)
    return [ring.q - entry for entry in rounded] if coding is Coding.NEGATED else rounded


@dataclass(frozen=True)
class Block:
    entries: list
    bound: int  # the largest entry that the command could have given, whatever its data


@dataclass
class Sponge:
    function: Function
    message: bytes
    prefixed: bool
    squeezed: int | None = None  # bytes, once it is padded

    @property
    def has_output(self):
        return self.squeezed is not None and self.squeezed != DIGEST_BYTES.get(self.function)


@cache
def _factors(ring, factor):
    if factor is Factor.UNTWIST:  # defined by INTT, and checked only together with it
        return [entry for word in transforms.factors(ring, factor).twiddles for entry in word]
    return [pow(2, {Factor.ONE: 0, Factor.MU: -16, Factor.MU_INVERSE: 16}[factor], ring.q)] * ring.n


def _take(fifo, count):
    assert len(fifo) >= count, "the command would wait for ever"
    taken = fifo[:count]
    del fifo[:count]
    return taken


def _entries(blocks):
    return [entry for block in blocks for entry in block.entries]


class Model:
    """A method for each command, named after it, which takes all of its fields."""

    def __init__(self, ring, memory):
        self.ring, self.memory, self.blocks = ring, bytearray(memory), ring.n // BLOCK_ENTRIES
        self.address = None
        self.seeds, self.sponge = [bytes(SEED_BYTES)] * SEEDS, None
        self.acc, self.operands = [0] * ring.n, [[0] * ring.n] * (OPERAND_ENTRIES // ring.n)
        self._wipe_columns()
        self.differs = self.rejected = False
        self.last_put = b""
        # The FIFOs hold units of 32 bytes, or blocks of entries.
        self.to_hash, self.from_hash, self.verdicts = [], [], []
        self.samples, self.unpacked, self.emitted = [], [], []

    def source(self, source):
        return self.samples if source is Source.SAMPLER else self.unpacked

    # The hash engine.

    def start(self, function, extra, byte0):
        self.sponge = Sponge(function, bytes([byte0][:extra]), prefixed=bool(extra))

    def absorb_seed(self, seed):
        self._absorb(self.seeds[seed])

    def absorb_input(self, units):
        self._absorb(b"".join(_take(self.to_hash, units)))

    def pad(self, extra, byte0, byte1):
        assert not (extra and self.sponge.prefixed)
        self._absorb(bytes([byte0, byte1][:extra]))
        self.sponge.squeezed = 0

    def squeeze(self, seed):
        sponge = self.sponge
        assert sponge.has_output
        self.seeds[seed] = HASHES[sponge.function](sponge.message, sponge.squeezed + 32)[sponge.squeezed :][:32]
        sponge.squeezed += 32

    def load_seed(self, seed):
        (self.seeds[seed],) = _take(self.to_hash, 1)

    def send_seed(self, seed):
        self.from_hash.append(self.seeds[seed])

    def replace(self, seed, other):
        if _take(self.verdicts, 1) == [True]:
            self.seeds[seed] = self.seeds[other]

    def sample(self, seed, distribution, extra, byte0, byte1, batch):
        ring, key, count = self.ring, self.seeds[seed], BATCH_ENTRIES.get(batch, self.ring.n)
        entries = []
        for number in range(ring.n // count):
            suffix = bytes([byte0, (byte1 + number) % 256] if extra == 2 else [(byte0 + number) % 256])
            if distribution is Distribution.BINOMIAL16:
                stream = symmetric.chacha20(key, suffix[:1] + bytes(7), 4 * count)
            elif eta(distribution):
                stream = symmetric.shake256(key + suffix[:extra], eta(distribution) * count // 4)
            else:
                stream = symmetric.shake128(key + suffix[:extra], 3 * count + 192)
            entries += _take(sample(ring, distribution, stream), count)
        if eta(distribution):
            self._send(self.samples, entries, ring.q - 1)
        else:  # only congruent, so no command that needs small entries may take them
            self._send(self.samples, [entry + 2 * ring.q for entry in entries], 3 * ring.q - 1)
        self.sponge = None

    def send_keystream(self, seed, byte0):
        self.from_hash.append(symmetric.chacha20(self.seeds[seed], bytes(7) + bytes([byte0]), SEED_BYTES))
        self.sponge = None

    def _absorb(self, data):
        assert self.sponge.squeezed is None
        self.sponge.message += data

    # The arithmetic engine. `acc` is in the order of its memory.

    def load(self, source, factor, emit):
        self._store(self._times(self._stream(source), factor), emit)

    def add(self, source, factor, scrambled, emit):
        addend = self._times(self._stream(source), factor)
        self._store(arithmetic.add(self.ring, self._ordered(self.acc, scrambled), addend), emit, scrambled)

    def scale(self, factor, scrambled, emit):
        self._store(self._times(self._ordered(self.acc, scrambled), factor), emit, scrambled)

    def scale_add(self, source, factor, scrambled, emit):
        scaled = self._times(self._ordered(self.acc, scrambled), factor)
        self._store(arithmetic.add(self.ring, scaled, self._stream(source, self.ring.q)), emit, scrambled)

    def ntt(self):
        self.acc = arithmetic.ntt(self.ring, self.acc)

    def intt(self):
        pairs = zip(arithmetic.intt(self.ring, self.acc), _factors(self.ring, Factor.UNTWIST), strict=True)
        self._store([x * pow(owed, -1, self.ring.q) % self.ring.q for x, owed in pairs], emit=0, scrambled=1)

    def keep(self, slot, emit):
        self.operands[slot] = self.acc
        self._store(self.acc, emit)

    def keep_stream(self, source, slot, emit):
        self.acc = self._stream(source, 2 * self.ring.q - 1)
        self.keep(slot, emit)

    def multiply(self, source, slot, fresh, emit):
        assert self.operands[slot] is not None
        product = arithmetic.multiply(self.ring, self._stream(source), self.operands[slot])
        self._store(product if fresh else arithmetic.add(self.ring, self.acc, product), emit)

    def forget(self):
        self.operands = [None] * len(self.operands)

    def _stream(self, source, bound=2**16):
        entries = _entries(_take(self.source(source), self.blocks))
        assert max(entries) <= bound
        return [entry % self.ring.q for entry in entries]

    def _times(self, entries, factor):
        return [x * y % self.ring.q for x, y in zip(entries, _factors(self.ring, factor), strict=True)]

    def _ordered(self, entries, scrambled):
        """Scrambling is its own inverse."""
        if not scrambled or self.ring.layout is not Layout.COMPLETE:
            return entries
        order = arithmetic.bit_reverse(list(range(2 ** transforms.scrambled_bits(self.ring))))
        words = (word - word % len(order) + order[word % len(order)] for word in range(self.ring.n // BUTTERFLIES))
        return [entries[BUTTERFLIES * word + lane] for word in words for lane in range(BUTTERFLIES)]

    def _store(self, entries, emit, scrambled=0):
        self.acc = self._ordered(entries, scrambled)
        if emit:
            self._send(self.emitted, entries, self.ring.q - 1)

    def _send(self, fifo, entries, bound):
        fifo += [Block(entries[i : i + BLOCK_ENTRIES], bound) for i in range(0, len(entries), BLOCK_ENTRIES)]

    # The transfer engine.

    def read(self, units):
        self._put(self._fetch(SEED_BYTES * units), to_hash=1)

    def put_seed(self, action, to_hash):
        self._put(*_take(self.from_hash, 1), action, to_hash)

    def pack(self, blocks, width, coding, action, to_hash, hold):
        entries = self._take_emitted(blocks, hold)
        fields = [x % 2**width for x in entries] if coding is Coding.RAW else codec.compress(self.ring, width, entries)
        self._put(codec.pack(width, fields), action, to_hash)

    def unpack(self, blocks, width, coding):
        self._unpack(self._fetch(SEED_BYTES * blocks * width), width, coding)

    def check(self, blocks, width):
        self.rejected |= max(codec.unpack(width, self._fetch(SEED_BYTES * blocks * width))) >= self.ring.q

    def encode(self, coding):
        self._unpack(*_take(self.from_hash, 1), 1, coding)

    def decode(self):
        # Under another name, Kyber's ring gets NewHope's rule too.
        self._put(codec.decode(replace(self.ring, name=""), self._take_emitted(self.blocks)), to_hash=1)
        self._wipe_columns()

    def loop(self, blocks, width):
        self._send(self.unpacked, [x % 2**width for x in self._take_emitted(blocks)], min(self.ring.q, 2**width) - 1)

    def verdict(self):
        self.verdicts.append(self.differs)

    def dither(self):
        (self.dither_bits,) = _take(self.from_hash, 1)

    def help(self, hold):
        self.hints = reconciliation.help_rec(self.ring, self._take_emitted(self.blocks, hold), self.dither_bits)

    def put_hints(self, action):
        self._put(codec.pack(2, self.hints), action)

    def get_hints(self):
        self.hints = codec.unpack(2, self._fetch(self.ring.n // 4))

    def reconcile(self):
        self._put(reconciliation.rec(self.ring, self._take_emitted(self.blocks), self.hints), to_hash=1)
        self._wipe_columns()

    def _wipe_columns(self):
        self.dither_bits, self.hints = bytes(SEED_BYTES), [0] * self.ring.n

    def _take_emitted(self, blocks, hold=0):
        return _entries(_take(self.emitted.copy() if hold else self.emitted, blocks))

    def _unpack(self, data, width, coding):
        bound = max(decompress(self.ring, width, coding, [0, 2**width - 1]))
        self._send(self.unpacked, decompress(self.ring, width, coding, codec.unpack(width, data)), bound)

    def _span(self, length):
        start = self.address - ORIGIN
        assert 0 <= start <= len(self.memory) - length
        return slice(start, start + length)

    def _fetch(self, length):
        return bytes(self.memory[self._span(length)])

    def _put(self, data, action=Action.NONE, to_hash=0):
        self.last_put = data
        if action is Action.WRITE:
            self.memory[self._span(len(data))] = data
        elif action is not Action.NONE:
            # It is memory, and not what is compared with it, that goes on to the hash.
            made, data = data, self._fetch(len(data))
            self.differs |= action is Action.COMPARE and made != data
            self.rejected |= action is Action.REQUIRE and made != data
        if to_hash:
            self.to_hash += [data[i : i + SEED_BYTES] for i in range(0, len(data), SEED_BYTES)]
