from litex.gen import LiteXModule
from litex.gen.sim import run_simulation
from litex.soc.interconnect import wishbone

from kemsoc.soc.system.crossbar import SparseCrossbar, address_bits

ORIGINS = {"rom": 0x0000_0000, "sram": 0x1000_0000, "csr": 0xF000_0000}
ROUTES = {"cpu": ("rom", "sram", "csr"), "dma": ("sram",)}


class Bench(LiteXModule):
    def __init__(self):
        self.masters = {name: wishbone.Interface() for name in ROUTES}
        memories = {name: wishbone.SRAM(256) for name in ORIGINS}
        self.submodules += memories.values()
        self.crossbar = SparseCrossbar(
            self.masters, {name: each.bus for name, each in memories.items()}, ORIGINS, ROUTES
        )

    def write_then_read(self, master, slave, first, log):
        bus, words = self.masters[master], range(first, first + 8)
        for word in words:
            yield from bus.write(ORIGINS[slave] // 4 + word, ORIGINS[slave] + word)
            yield
        for word in words:
            log.append((yield from bus.read(ORIGINS[slave] // 4 + word)) - ORIGINS[slave])
            yield


def test_two_address_bits_tell_three_slaves_apart():
    assert address_bits(ORIGINS) == {"rom": {31: 0, 28: 0}, "sram": {31: 0, 28: 1}, "csr": {31: 1}}


def test_masters_share_a_slave():
    bench, cpu, dma = Bench(), [], []
    run_simulation(bench, [bench.write_then_read("cpu", "sram", 0, cpu), bench.write_then_read("dma", "sram", 8, dma)])
    assert cpu + dma == list(range(16))


def test_the_cpu_goes_on_while_dma_holds_the_ram():
    bench, log = Bench(), []

    def hold():
        yield bench.masters["dma"].cyc.eq(1)
        for _ in range(120):
            yield
        assert log == [*range(8), *range(8)]

    def cpu():
        yield from bench.write_then_read("cpu", "csr", 0, log)
        yield from bench.write_then_read("cpu", "rom", 0, log)

    run_simulation(bench, [hold(), cpu()])
