/* board_forget of board.h. */

#define CACHE_BYTES 4096
#define LINE_BYTES 32

    .section .text.board_forget, "ax"
    .global board_forget
board_forget:
    /* A flush only marks the lines as empty. Filling each from the ROM, at address 0, overwrites it. */
    li      t0, CACHE_BYTES
1:  addi    t0, t0, -LINE_BYTES
    lw      t1, (t0)
    bnez    t0, 1b

    .irp    register, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    li      \register, 0
    .endr
    ret
