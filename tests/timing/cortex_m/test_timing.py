"""Each timing rule on a short sequence. The sums are worked out from the rules, one term for each instruction."""

import pytest

from kemsoc.sw.firmware.stm32.chips import F051, F407
from tests.sim.cortex_m.snippets import Snippets

M4 = {
    "arithmetic": ("mul r3, r2, r2; smlad r3, r2, r2, r3; umull r2, r3, r2, r3; adds r2, r3", 1 + 1 + 1 + 1),
    "division, at its worst": ("udiv r3, r0, r1", 12),
    "moves of one register": ("vmov s0, r2; vmov r3, s0", 1 + 1),
    "moves of two registers": ("vmov s0, s1, r2, r3; vmov r2, r3, d0", 2 + 2),
    "a load": ("ldr r3, [r0]", 2),
    "loads in a row": ("ldr r3, [r0]; ldrh r2, [r0]; ldrb r3, [r1]", 2 + 1 + 1),
    "loads apart": ("ldr r3, [r0]; nop; ldr r2, [r0]", 2 + 1 + 2),
    "loads with write-back": ("ldr r3, [r0], #4; ldr r2, [r0, #4]!; ldr r3, [r0]", 2 + 1 + 1),
    "a load that supplies a base": ("str r1, [r0]; ldr r3, [r0]; ldr r2, [r3]", 1 + 2 + 2),
    "a load that supplies an offset": ("ldr r3, [r0]; ldr r2, [r1, r3]", 2 + 2),
    "stores": ("str r3, [r0]; strh r3, [r0, r2]", 1 + 2),
    "stores after loads": ("ldr r3, [r0]; str r3, [r1]; ldr r3, [r0]; str r3, [r1, r2]", 2 + 0 + 2 + 1),
    "a store whose address was loaded": ("str r1, [r0]; ldr r3, [r0]; str r2, [r3]", 1 + 2 + 1),
    "doublewords": ("ldrd r2, r3, [r0]; ldr r2, [r0]; strd r2, r3, [r1]", 3 + 2 + 3),
    "lists": ("ldm r0!, {r2, r3}; stm r1!, {r0, r2, r3}; push {r4-r7}; pop {r4-r7}", 3 + 4 + 5 + 5),
    "lists of the FPU": ("vpush {d8-d9}; vldr s0, [r0]; vpop {s16-s19}", 5 + 2 + 5),
    "an address just computed": ("adds r0, #4; ldr r3, [r0]; movs r2, #4; str r3, [r1, r2]", 1 + 3 + 1 + 3),
    "data just computed": ("adds r3, #4; str r3, [r0]", 1 + 1),
    "an odd halfword": ("ldrh.w r3, [r0, #1]", 2 + 1),
    "a word on a halfword boundary": ("ldr.w r3, [r0, #2]", 2 + 1),
    "an odd word": ("str.w r3, [r0, #3]", 1 + 2),
    "a branch not taken": ("cmp r2, #0; bne 1f; nop; 1: nop", 1 + 1 + 1 + 1),
    "a branch taken": ("cbz r2, 1f; nop; nop; 1: nop", 3 + 1),
    "a branch to the next instruction": ("b.w 1f; 1: nop", 3 + 1),
    "a loop": ("movs r3, #5; 1: subs r3, #1; bne 1b", 1 + 4 * (1 + 3) + 1 + 1),
    "a call": ("push {lr}; bl 1f; pop.n {r3}; mov lr, r3; b 2f; 1: push {lr}; pop {pc}; 2:", 2 + 3 + 2 + 4 + 2 + 1 + 3),
    "a return not taken": ("cmp r2, #0; itt ne; movne r3, #1; bxne lr; nop", 1 + 0 + 1 + 1 + 1),
    "IT after 16 bits": ("cmp r2, #0; ite eq; moveq r3, #1; movne r3, #2", 1 + 0 + 1 + 1),
    "IT after 32 bits": ("cmp.w r2, #0; it ne; movne r3, #1", 1 + 1 + 1),
    "two wide instructions astray": ("nop; nop.w; nop.w", 1 + 2),
    "three astray": ("nop; nop.w; nop.w; nop.w", 1 + 3 + 1),
    "two runs astray": ("nop; .rept 7; nop.w; .endr; nop; nop; .rept 3; nop.w; .endr", 1 + 7 + 1 + 2 + 3 + 1),
    "wide and aligned": (".rept 7; nop.w; .endr", 7),
    "loads over the ends of Unicorn's blocks": (".rept 1500; ldr r3, [r0]; .endr", 2 + 1499),
    "one run over those ends": ("nop; .rept 1500; nop.w; .endr", 1 + 1500 + 1),
}

# With the F051's wait state: one more cycle for each change of flow, and for each read of data from flash.
M0 = {
    "arithmetic": ("adds r2, r3; muls r3, r2; mov r12, r3", 1 + 1 + 1),
    "loads and stores": ("adds r0, #4; ldr r3, [r0]; ldrh r3, [r0]; str r3, [r1]; strb r3, [r1, r2]", 1 + 4 * 2),
    "lists": ("ldm r0!, {r2, r3}; push {r4-r7}; pop {r4-r7}", 3 + 5 + 5),
    "a branch not taken": ("cmp r2, #0; bne 1f; nop; 1: nop", 1 + 1 + 1 + 1),
    "a branch taken": ("cmp r2, #0; beq 1f; nop; 1: nop", 1 + (3 + 1) + 1),
    "a call": ("mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: push {lr}; pop {pc}; 2:", 1 + 5 + 2 + 5 + 1 + 4),
    "a constant": ("ldr.n r3, 1f; b 2f; 1: .word 0; 2:", (2 + 1) + 4),
    "a list from flash": ("adr.n r0, 1f; ldm r0!, {r2, r3}; b 2f; nop; 1: .word 0, 0; 2:", 1 + (3 + 2) + 4),
    "a barrier": ("isb", 4),
}


@pytest.fixture(scope="module")
def m4(tmp_path_factory):
    return Snippets(F407, [sequence for sequence, _ in M4.values()], tmp_path_factory.mktemp("m4"))


@pytest.fixture(scope="module")
def m0(tmp_path_factory):
    return Snippets(F051, [sequence for sequence, _ in M0.values()], tmp_path_factory.mktemp("m0"))


@pytest.mark.parametrize("rule", M4)
def test_cortex_m4(m4, rule):
    sequence, cycles = M4[rule]
    # The second run takes the prices that the first has left.
    assert [m4.call(sequence).cycles for _ in range(2)] == [cycles + 3] * 2


@pytest.mark.parametrize("rule", M0)
def test_cortex_m0(m0, rule):
    sequence, cycles = M0[rule]
    assert [m0.call(sequence).cycles for _ in range(2)] == [cycles + 4] * 2
