/*
 * wipe_stack of secrets.h for either Cortex-M. It also overwrites r0 to r3 and r12. `depth` is how far below
 * machine_close any other call from a protocol reaches, in steps of 16 bytes. The wiping counts as stack, so it has
 * little to spare: tests/security/binaries fails if a secret is left below it.
 */
.macro wipe_stack depth
    .syntax unified
    .thumb
    .section .text.kemsoc_private_wipe_stack, "ax"
    .global kemsoc_private_wipe_stack
    .thumb_func
kemsoc_private_wipe_stack:
    mov     r12, sp
    movs    r0, #0
    movs    r1, #0
    movs    r2, #0
    movs    r3, #0
#ifdef __ARM_FEATURE_SIMD32
    uadd8   r0, r0, r0          /* clears the GE flags, which the kernels' last dual addition has set */
#endif
    .rept   \depth / 16
    push    {r0-r3}
    .endr
    mov     sp, r12
    bx      lr
.endm
