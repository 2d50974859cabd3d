"""The portable C, which needs far more stack than the driver, fits into the SoC's RAM. Unicorn runs it quickly."""

import pytest
from unicorn import UC_ARCH_RISCV, UC_MODE_RISCV32, Uc
from unicorn.riscv_const import UC_RISCV_REG_A0, UC_RISCV_REG_GP, UC_RISCV_REG_RA, UC_RISCV_REG_SP

from kemsoc.sim import verilator
from kemsoc.spec.schemes import SCHEMES
from kemsoc.sw.firmware.image import Image

SERVER_FRAMES = 512  # allowed for what is on the stack when the server makes a call
PAINT = b"\xa5"
SLOT = 4096
PK, SK, CT, SS, COINS, RETURN = (0x2000_0000 + SLOT * number for number in range(6))


@pytest.fixture(scope="module")
def image():
    return Image.read(verilator.built_firmware("c", verilator.exported_soc()))


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_every_call_leaves_room_for_the_server(image, scheme):
    start, limit, end = (image.symbols[name] for name in ("ram_start", "stack_limit", "ram_end"))
    cpu = Uc(UC_ARCH_RISCV, UC_MODE_RISCV32)
    for origin, size in ((0, 0x10_0000), (start, end - start), (PK, 6 * SLOT)):
        cpu.mem_map(origin, size)
    cpu.mem_write(0, image.rom)
    cpu.mem_write(start, PAINT * (end - start))

    calls = {"keypair_derand": (PK, SK, COINS), "enc_derand": (CT, SS, PK, COINS), "dec": (SS, CT, SK)}
    if scheme.short_sk_bytes:
        calls |= {"keypair_short_derand": (PK, SK, COINS), "dec_short": (SS, CT, SK)}
    for name, arguments in calls.items():
        registers = {UC_RISCV_REG_A0 + number: value for number, value in enumerate(arguments)}
        registers |= {
            UC_RISCV_REG_SP: end,
            UC_RISCV_REG_RA: RETURN,
            UC_RISCV_REG_GP: image.symbols["__global_pointer$"],
        }
        for register, value in registers.items():
            cpu.reg_write(register, value)
        cpu.emu_start(image.symbols[f"kemsoc_{scheme.c_name}_{name}"], RETURN)
        assert cpu.reg_read(UC_RISCV_REG_A0) == 0

    used = len(cpu.mem_read(start, end - start).lstrip(PAINT))
    assert 0 < used <= end - limit - SERVER_FRAMES
