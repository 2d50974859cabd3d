"""Builds single units and `harness.cpp` into a shared library."""

import re
import subprocess
from pathlib import Path
from unittest.mock import patch

from amaranth.back.verilog import convert

from kemsoc.soc.accel.arithmetic.butterfly import Butterfly
from kemsoc.soc.accel.features import Features
from kemsoc.soc.accel.hash.sampler import Sampler
from kemsoc.soc.accel.transfer import compression
from kemsoc.soc.accel.transfer.columns import Columns
from kemsoc.soc.accel.transfer.compression import Compressor, Decompressor
from kemsoc.spec.schemes import RINGS
from kemsoc.support import cache, toolchains
from kemsoc.support.toolchains import GXX, VERILATOR

_HARNESS = Path(__file__).with_name("harness.cpp")


class FaultyFeatures(Features):
    """Every constant that is a multiple of q is one too large."""

    def constant(self, m, ring, of):
        return super().constant(m, ring, lambda each: of(each) + (of(each) > 0 and of(each) % each.q == 0))


class FaultyCompressor(Compressor):
    """Its multipliers are two too large."""

    def elaborate(self, platform):
        right, widths = compression._multiplier, {ring.q: compression.compressed_widths(ring.q) for ring in RINGS}
        with patch.multiple(compression, _multiplier=lambda *both: right(*both) + 2, compressed_widths=widths.get):
            return super().elaborate(platform)


def library():
    features = Features.of()
    faulty = FaultyFeatures(**vars(features))
    units = {"butterfly": Butterfly(), "columns": Columns(features), "sampler": Sampler(features)}
    units |= {"faulty_columns": Columns(faulty), "faulty_sampler": Sampler(faulty)}
    units |= {"compressor": Compressor(features), "faulty_compressor": FaultyCompressor(features)}
    units |= {"decompressor": Decompressor(features), "faulty_decompressor": Decompressor(faulty)}
    # Verilator would mangle a double underscore.
    texts = {
        name: re.sub(r"\b([io])__", r"\1_", convert(unit, name=name, emit_src=False)) for name, unit in units.items()
    }

    def make(work):
        for name, text in texts.items():
            (work / f"{name}.v").write_text(text, encoding="utf-8")
        verilate = [VERILATOR.name, "--cc", *toolchains.VERILATOR_FLAGS, "--Mdir", "."]
        toolchains.run(*([*verilate, "--prefix", f"V{name}", f"{name}.v"] for name in texts), cwd=work)
        # As one translation unit, Verilator's headers are compiled once.
        (work / "models.h").write_text("".join(f'#include "{file.name}"\n' for file in sorted(work.glob("V*.cpp"))))
        include = Path(
            subprocess.check_output([VERILATOR.name, "--getenv", "VERILATOR_ROOT"], text=True).strip(), "include"
        )
        (work / "runtime.cpp").write_text('#include "verilated.cpp"\n#include "verilated_threads.cpp"\n')
        gxx = [GXX.name, "-std=c++17", "-fPIC", "-I.", f"-I{include}", f"-I{include / 'vltstd'}"]
        toolchains.run(
            [*gxx, "-c", "runtime.cpp"], [*gxx, "-O2", "-fno-semantic-interposition", "-c", _HARNESS], cwd=work
        )
        toolchains.run([*gxx, "-shared", "-pthread", "runtime.o", "harness.o", "-o", "units.so"], cwd=work)
        for file in work.iterdir():
            if file.suffix != ".so":
                file.unlink()

    inputs = [*texts.values(), _HARNESS, Path(__file__), VERILATOR.version(), GXX.version()]
    return cache.build("accel-units", "Compiling the accelerator's units", lambda: inputs, make) / "units.so"
