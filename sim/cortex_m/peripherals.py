"""The registers of the two STM32s that the images use, after ST's manuals RM0090 (F407) and RM0091 (F051).

This is written apart from the firmware's own headers and is strict, so that it checks them: a register that is not
here, a unit without its clock, a clock out of range, a wrong pin or a wrong baud rate is a fault.
"""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.sim.cortex_m.core import Core
from kemsoc.spec.messages import BAUD_RATE

MHZ = 1_000_000
PAGE = 0x400

_RECEIVED, _SENT = 1 << 5, 3 << 6  # in the USART's status: RXNE; TC and TXE
_RNG_ENABLE = 1 << 2
_RNG_READY, RNG_CLOCK_ERROR, RNG_SEED_ERROR = 1, 1 << 1 | 1 << 5, 1 << 2 | 1 << 6


class MisuseError(Exception):
    """The firmware has done what the manual forbids, or what could not work on a board."""


@dataclass
class Register:
    value: int = 0
    clock: "tuple[Register, int] | None" = None  # the bit that enables its unit
    read: Callable[[], int] | None = None
    written: Callable[[], None] | None = None

    def field(self, lowest: int, width: int = 1) -> int:
        return self.value >> lowest & (1 << width) - 1


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise MisuseError(otherwise)


class Peripherals:
    """What the two chips share: port A, and USART2 on its pins 2 and 3 at the speed of a real line."""

    _alternate_function: int
    _pin_modes: Register
    _pin_functions: Register
    _usart_control: Register
    _usart_enable: int  # UE, TE and RE
    _baud_divisor: Register

    def __init__(self, core: Core, on_idle: Callable[[], None], on_stopwatch: Callable[[], None]) -> None:
        self.registers: dict[int, Register] = {}
        self.sent = bytearray()
        self._core = core
        self._on_idle = on_idle
        self._on_stopwatch = on_stopwatch
        self._line: deque[tuple[int, int]] = deque()  # each byte, after the cycle in which its stop bit arrives
        self._sending_until = 0
        self._declare()
        for page in {address & -PAGE for address in self.registers}:
            core.uc.mmio_map(page, PAGE, self._read, page, self._write, page)

    def clock_hz(self) -> int:
        raise NotImplementedError

    def _declare(self) -> None:
        raise NotImplementedError

    def receive(self, data: bytes) -> None:
        """The bytes arrive back to back, whether the firmware keeps up or not."""
        start = max(self._core.meter.cycles, self._line[-1][0] if self._line else 0)
        period = self._byte_cycles()
        self._line.extend((start + period * number, byte) for number, byte in enumerate(data, 1))

    def _add(self, address: int, value: int = 0, clock: tuple[Register, int] | None = None) -> Register:
        self.registers[address] = Register(value, clock)
        return self.registers[address]

    def _find(self, address: int, size: int) -> Register:
        _require(address in self.registers and size == 4, f"no register of {size} bytes is modelled at {address:#x}")
        register = self.registers[address]
        _require(not register.clock or register.clock[0].field(register.clock[1]), f"{address:#x} has no clock")
        return register

    def _read(self, _: object, offset: int, size: int, page: int) -> int:
        try:
            register = self._find(page + offset, size)
            return register.read() if register.read else register.value
        except MisuseError as error:
            self._core.fault(str(error))
            return 0

    def _write(self, _: object, offset: int, size: int, value: int, page: int) -> None:
        try:
            register = self._find(page + offset, size)
            register.value = value
            if register.written:
                register.written()
        except MisuseError as error:
            self._core.fault(str(error))

    def _byte_cycles(self) -> int:
        return 10 * self.clock_hz() // BAUD_RATE

    def _check_line(self) -> None:
        _require(self._usart_control.value == self._usart_enable, "USART2 is not enabled for 8N1, both ways")
        for pin in (2, 3):
            connected = self._pin_modes.field(2 * pin, 2) == 2
            function = self._pin_functions.field(4 * pin, 4)
            _require(connected and function == self._alternate_function, f"PA{pin} is not connected to USART2")
        divisor = self._baud_divisor.value
        _require(divisor >= 16 and self.clock_hz() == divisor * BAUD_RATE, f"USART2 is not at {BAUD_RATE} baud")

    def _usart_status(self) -> int:
        now = self._core.meter.cycles
        status = _SENT if now >= self._sending_until else 0
        if self._line:
            return status | (_RECEIVED if now >= self._line[0][0] else 0)
        if status:
            self._on_idle()
        return status

    def _usart_take(self) -> int:
        self._check_line()
        now = self._core.meter.cycles
        _require(self._line and now >= self._line[0][0], "USART2 is read while it is empty")
        _, byte = self._line.popleft()
        _require(not self._line or now < self._line[0][0], "USART2 has overrun: the firmware is slower than the line")
        return byte

    def _usart_send(self, data: Register) -> None:
        self._check_line()
        _require(self._core.meter.cycles >= self._sending_until, "USART2 is written while it is busy")
        self._sending_until = self._core.meter.cycles + self._byte_cycles()
        self.sent.append(data.value & 0xFF)

    def _count(self, running: object) -> int:
        _require(running, "the cycle counter is read while it is off")
        self._on_stopwatch()
        return self._core.now() & 0xFFFFFFFF


class F407(Peripherals):
    """On the STM32F4 Discovery, which has a crystal of 8 MHz. Tests may set the three `rng_` attributes."""

    _alternate_function = 7
    _usart_enable = 1 << 13 | 1 << 3 | 1 << 2

    def _declare(self) -> None:
        add = self._add
        self._control, self._pll, self._switch = add(0x40023800, 0x83), add(0x40023804, 0x24003010), add(0x40023808)
        ahb1, ahb2, apb1 = add(0x40023830, 0x00100000), add(0x40023834), add(0x40023840)
        self._flash = add(0x40023C00)
        # Each ready flag is the bit above its switch, and SWS follows SW.
        self._control.read = lambda: self._control.value | (self._control.value & (1 << 16 | 1 << 24)) << 1
        self._switch.read = lambda: self._switch.value & ~0xC | self._switch.field(0, 2) << 2
        self._switch.written = self._check_flash

        self._pin_modes = add(0x40020000, 0xA8000000, (ahb1, 0))
        add(0x4002000C, 0x64000000, (ahb1, 0))
        self._pin_functions = add(0x40020020, 0, (ahb1, 0))
        status, data, self._baud_divisor, self._usart_control = (
            add(0x40004400 + 4 * i, 0, (apb1, 17)) for i in range(4)
        )
        status.read, data.read, data.written = self._usart_status, self._usart_take, lambda: self._usart_send(data)

        self.rng_errors = 0
        self.rng_periods = 40  # of its own clock, for each word
        self.rng_source: Callable[[], int] = lambda: secrets.randbits(32)
        self._rng_ready_at: int | None = None  # while it is off
        self._rng_control, status, word = (add(0x50060800 + 4 * i, 0, (ahb2, 6)) for i in range(3))
        self._rng_control.written, status.read, word.read = self._rng_switch, self._rng_status, self._rng_take
        status.written = lambda: self._rng_clear(status.value)

        coprocessors, debug, dwt = add(0xE000ED88), add(0xE000EDFC), add(0xE0001000, 0x40000000)
        coprocessors.written = lambda: setattr(self._core, "fpu_enabled", coprocessors.field(20, 4) == 0xF)
        add(0xE0001004).read = lambda: self._count(debug.field(24) and dwt.field(0))

    def clock_hz(self) -> int:
        _require(self._switch.value & ~0xF == 0, "prescalers are not modelled")
        if self._switch.field(0, 2) == 0:
            return 16 * MHZ
        _require(self._switch.field(0, 2) == 2, "only HSI and the PLL are modelled as the system clock")
        return self._vco_hz() // (2 * self._pll.field(16, 2) + 2)

    def _vco_hz(self) -> int:
        _require(self._control.field(24), "the PLL is off")
        _require(self._pll.field(22) and self._control.field(16), "the PLL does not run from the crystal")
        _require(self._pll.value & 0xF0BC8000 == 0x20000000, "reserved bits of RCC_PLLCFGR have changed")
        reference = 8 * MHZ // max(self._pll.field(0, 6), 1)
        vco = reference * self._pll.field(6, 9)
        _require(MHZ <= reference <= 2 * MHZ and 100 * MHZ <= vco <= 432 * MHZ, "the PLL is out of its range")
        return vco

    def _check_flash(self) -> None:
        _require(self._flash.field(0, 3) == 0 and self.clock_hz() <= 30 * MHZ, "only zero wait states are modelled")

    def _rng_switch(self) -> None:
        if not self._rng_control.value & _RNG_ENABLE:
            self._rng_ready_at = None
            return
        rng_hz = self._vco_hz() // max(self._pll.field(24, 4), 1)
        _require(self.clock_hz() / 16 <= rng_hz <= 48 * MHZ, "the RNG's clock is out of its range")
        self._rng_cycles = -(-self.rng_periods * self.clock_hz() // rng_hz)
        if self._rng_ready_at is None:
            self._rng_ready_at = self._core.now() + self._rng_cycles

    def _rng_status(self) -> int:
        ready = self._rng_ready_at is not None and self._core.now() >= self._rng_ready_at
        return self.rng_errors | (_RNG_READY if ready else 0)

    def _rng_clear(self, written: int) -> None:
        """Writing a zero clears CEIS or SEIS. The other flags show the present state."""
        self.rng_errors &= written | 0x1F

    def _rng_take(self) -> int:
        _require(self._rng_status() & _RNG_READY, "the RNG is read before it is ready")
        self._rng_ready_at = self._core.now() + self._rng_cycles
        return self.rng_source()


class F051(Peripherals):
    _alternate_function = 1
    _usart_enable = 1 << 0 | 1 << 3 | 1 << 2

    def _declare(self) -> None:
        add = self._add
        self._control, self._switch = add(0x40021000, 0x83), add(0x40021004)
        ahb, apb1 = add(0x40021014, 0x14), add(0x4002101C)
        self._flash = add(0x40022000)
        self._control.read = lambda: self._control.value | (self._control.value & 1 << 24) << 1
        self._switch.read = lambda: self._switch.value & ~0xC | self._switch.field(0, 2) << 2
        self._switch.written = self._check_flash

        self._pin_modes = add(0x48000000, 0x28000000, (ahb, 17))
        add(0x4800000C, 0x24000000, (ahb, 17))
        self._pin_functions = add(0x48000020, 0, (ahb, 17))
        self._usart_control, _, self._baud_divisor, status, received, to_send = (
            add(0x40004400 + offset, 0, (apb1, 17)) for offset in (0x00, 0x08, 0x0C, 0x1C, 0x24, 0x28)
        )
        status.read, received.read = self._usart_status, self._usart_take
        to_send.written = lambda: self._usart_send(to_send)

        timer, period = add(0x40000000, 0, (apb1, 0)), add(0x4000002C, 0, (apb1, 0))
        add(0x40000024, 0, (apb1, 0)).read = lambda: self._count(timer.value == 1 and period.value == 0xFFFFFFFF)

    def clock_hz(self) -> int:
        _require(self._switch.value & ~(0xF | 0xF << 18) == 0, "prescalers and the crystal are not modelled")
        if self._switch.field(0, 2) == 0:
            return 8 * MHZ
        _require(self._switch.field(0, 2) == 2 and self._control.field(24), "the system clock is not a running PLL")
        return 4 * MHZ * min(self._switch.field(18, 4) + 2, 16)

    def _check_flash(self) -> None:
        _require(self.clock_hz() <= 48 * MHZ, "the clock is above 48 MHz")
        _require(self._flash.value & 0x17 == 0x11, "only one wait state with prefetch is modelled")
