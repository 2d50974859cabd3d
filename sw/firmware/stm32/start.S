/* Reset and faults, in ARMv6-M for both chips. Each clears the RAM and the registers of any secret. */
    .syntax unified
    .thumb

    /* No interrupt is ever enabled, so the table ends with the core's own exceptions. */
    .section .vectors, "a"
    .word   stack_top, reset
    .rept   14
    .word   fault
    .endr

    .text
    .global reset
    .thumb_func
reset:
    movs    r0, #0              /* board_main(exception, pc) */
    b       restart

    /* The server goes on in the handler. A second fault there locks the core up, until a reset. */
    .thumb_func
fault:
    mrs     r0, ipsr
    movs    r1, #0
    ldr     r2, =ram_start
    mov     r3, sp
    cmp     r3, r2
    blo     restart             /* the stack has overflowed, and the core could save nothing */
    ldr     r1, [sp, #24]

restart:
    ldr     r2, =stack_top
    mov     sp, r2
    ldr     r2, =ram_start
    ldr     r3, =ram_end
    movs    r4, #0
    movs    r5, #0
1:  stm     r2!, {r4, r5}
    cmp     r2, r3
    blo     1b

    ldr     r2, =data_start
    ldr     r3, =data_end
    ldr     r4, =data_image
    b       3f
2:  ldm     r4!, {r5}
    stm     r2!, {r5}
3:  cmp     r2, r3
    blo     2b

    /* Or the server would save what a faulting call left in them on its stack. */
    movs    r6, #0
    .irp    register, r7, r8, r9, r10, r11, r12
    mov     \register, r6
    .endr
    bl      board_main
