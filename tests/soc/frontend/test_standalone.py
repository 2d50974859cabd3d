from kemsoc.soc.frontend.standalone import RegisterPort
from kemsoc.spec.registers import REGISTERS
from tests.soc.accel.streams import simulate

WORD = 0xFFFF_FF5D


def test_each_access_reaches_its_own_register_once():
    port = RegisterPort()
    bus, ports = port.bus, [getattr(port.registers, register.name) for register in REGISTERS]
    writable = [number for number, register in enumerate(REGISTERS) if register.writable]

    async def access(ctx, number, write):
        """Gives what was read, and each register that was written with its value."""
        for signal, value in ((bus.cyc, 1), (bus.stb, 1), (bus.we, write), (bus.adr, number), (bus.dat_w, WORD)):
            ctx.set(signal, value)
        written, answers = [], []
        for _ in range(2):
            await ctx.tick()
            written += [(n, ctx.get(ports[n].value.as_value())) for n in writable if ctx.get(ports[n].strobe)]
            answers += [ctx.get(bus.dat_r)] * ctx.get(bus.ack)
        (read,) = answers
        return read, written

    async def cpu(ctx):
        readings = {number: 0x11 + number for number in range(len(REGISTERS)) if number not in writable}
        for number, value in readings.items():
            ctx.set(ports[number].as_value(), value)
        for number in range(2 ** len(bus.adr)):
            assert await access(ctx, number, write=False) == (readings.get(number, 0), [])
            _, written = await access(ctx, number, write=True)
            assert written == ([(number, WORD % 2 ** REGISTERS[number].layout.size)] if number in writable else [])

    simulate(port, cpu)
