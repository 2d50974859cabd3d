"""The accelerator's registers and commands, as a C header. The gateware declares them, so this reads `soc`."""

from amaranth.lib import data, enum

from kemsoc.spec import isa, registers


def _enum(prefix: str, kind: type[enum.Enum]) -> str:
    return "enum { " + ", ".join(f"{prefix}_{member.name} = {member.value}" for member in kind) + " };"


def _field_macros(prefix: str, layout: data.Layout) -> list[str]:
    return [
        f"#define {prefix}_{str(name).upper()}_{what} {value}u"
        for name, field in layout
        for what, value in (("SHIFT", field.offset), ("MASK", hex((2**field.width - 1) << field.offset)))
    ]


def _command(name: str, command: isa.Command) -> str:
    """A macro with an argument for each field, but for `emit`, which the driver adds afterwards."""
    fields = [field for field in command.fields if field != "emit"]
    terms = [f"(uint32_t)({field}) << {isa.LAYOUTS[command.engine][field].offset}" for field in fields]
    return f"#define DO_{name}({', '.join(fields)}) ({' | '.join([f'{command.encode():#x}u', *terms])})"


def render() -> str:
    lines = ["#pragma once", "#include <stdint.h>", "typedef volatile struct {"]
    lines += [f"    uint32_t {register.name};" for register in registers.REGISTERS]
    lines += ["} accelerator_registers;"]
    identity = registers.IDENTITY.const({"magic": registers.MAGIC, "version": registers.VERSION})
    lines += [f"#define ACCELERATOR_IDENTITY {identity.as_bits():#x}u"]
    lines += _field_macros("STATUS", registers.STATUS) + _field_macros("CONTROL", registers.CONTROL)
    lines += [f"#define EMIT {1 << isa.ARITHMETIC['emit'].offset:#x}u", f"#define BLOCK_ENTRIES {isa.BLOCK_ENTRIES}"]
    for kind in (
        registers.Cause,
        isa.Function,
        isa.Distribution,
        isa.Batch,
        isa.Source,
        isa.Factor,
        isa.Action,
        isa.Coding,
    ):
        lines.append(_enum(kind.__name__.upper(), kind))
    lines += [_command(name, command) for name, command in isa.COMMANDS.items()]
    return "\n".join(lines) + "\n"
