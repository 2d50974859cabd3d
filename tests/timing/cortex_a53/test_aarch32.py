"""The AArch32 front end: each sequence must issue in the same cycles as its equivalent in AArch64."""

import pytest

from kemsoc.timing.cortex_a53 import aarch32, aarch64
from kemsoc.timing.cortex_a53.scoreboard import Scoreboard

USE_Q0, USE_V0 = "vadd.i16 q9, q0, q0", "add v9.8h, v0.8h, v0.8h"

EQUIVALENTS = {
    "add ip, r1, r2; add r3, r12, r2; add r4, r1, r2": "add w12, w1, w2; add w3, w12, w2; add w4, w1, w2",
    "bics r0, r1, r2; movne r3, r4": "bics w0, w1, w2; csel w3, w4, w3, ne",
    "teq r0, r1; add r2, r0, r0; bls #8": "tst w0, w1; add w2, w0, w0; b.ls 8",
    "adds r0, r0, r2; adc r1, r1, r3": "adds w0, w0, w2; adc w1, w1, w3",
    "movw r0, #1; movt r0, #2": "mov w0, #1; movk w0, #2, lsl #16",
    "eor r0, r1, r2; eor r3, r4, r0, ror #5": "eor w0, w1, w2; eor w3, w4, w0, ror #5",
    "eor r0, r1, r2; eor r3, r0, r4, ror #5": "eor w0, w1, w2; eor w3, w0, w4, ror #5",
    "mul r0, r1, r2; mls r0, r1, r2, r0; add r0, r0, r0": "mul w0, w1, w2; msub w0, w1, w2, w0; add w0, w0, w0",
    "ldr r0, [r1], #4; ldrh r2, [r1]; ldr r3, [r0]": "ldr w0, [x1], #4; ldrh w2, [x1]; ldr w3, [x0]",
    "ldrd r0, r1, [r2]; add r3, r1, r1": "ldp w0, w1, [x2]; add w3, w1, w1",
    "pop {r4, r5, r6, lr}; add r0, r6, r6": "ldp x4, x6, [sp], #16; add w0, w6, w6",
    "ldm r0, {r4, r5, r6, r7}; str r7, [r1]": "ldp x4, x7, [x0]; str w7, [x1]",
    f"vld1.16 {{d0, d1}}, [r1]!; {USE_Q0}": f"ld1 {{v0.8h}}, [x1], #16; {USE_V0}",
    f"vld1.16 {{d0[], d1[]}}, [r1]; {USE_Q0}": f"ld1r {{v0.8h}}, [x1]; {USE_V0}",
    f"vld2.16 {{d0, d1, d2, d3}}, [r1]; {USE_Q0}": f"ld2 {{v0.8h, v1.8h}}, [x1]; {USE_V0}",
    f"vldr d1, [r1]; {USE_Q0}": f"ldr d0, [x1]; {USE_V0}",
    f"{USE_Q0}; vst1.16 {{d18, d19}}, [r0], r1; ldr r2, [r0]": f"{USE_V0}; st1 {{v9.8h}}, [x0], x1; ldr w2, [x0]",
    f"vmla.i16 q0, q1, d4[1]; vmla.i16 q0, q1, d4[2]; {USE_Q0}": (
        f"mla v0.8h, v1.8h, v2.h[1]; mla v0.8h, v1.8h, v2.h[2]; {USE_V0}"
    ),
    "vadd.i16 d0, d2, d2; vadd.i16 d1, d2, d2": "add v0.4h, v2.4h, v2.4h; add v1.4h, v2.4h, v2.4h",
    "vmov.u16 r0, d1[1]; add r1, r0, r0": "umov w0, v0.h[5]; add w1, w0, w0",
}


def cycles(decode, program):
    scoreboard = Scoreboard()
    return [scoreboard.issue(decode(line)) for line in program.split(";")]


@pytest.mark.parametrize("program", EQUIVALENTS)
def test_equivalents(program):
    assert cycles(aarch32.decode, program) == cycles(aarch64.decode, EQUIVALENTS[program])


def test_an_exchange_is_two_permutations():
    pair = cycles(aarch64.decode, f"trn1 v2.8h, v3.8h, v4.8h; trn2 v0.8h, v3.8h, v4.8h; {USE_V0}")
    assert cycles(aarch32.decode, f"vtrn.16 q1, q0; {USE_Q0}")[-1] == pair[-1]


@pytest.mark.parametrize("line", ["vadd.f32 q0, q1, q2", "vqrdmlah.s16 q0, q1, q2", "it eq"])
def test_an_instruction_without_a_rule_is_refused(line):
    with pytest.raises(ValueError, match="has no rule for"):
        aarch32.decode(line)
