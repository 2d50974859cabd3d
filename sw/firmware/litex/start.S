/* Reset and traps. Both start the server, after clearing the RAM, the registers and the data cache of any secret. */

    .section .text.start, "ax"
    .global _start
_start:
    li      s0, 0               /* whether this is a trap */
    j       restart

    .balign 4
trap:
    li      s0, 1

restart:
    .option push
    .option norelax
    la      gp, __global_pointer$
    .option pop
    la      sp, ram_end
    la      t0, trap
    csrw    mtvec, t0
    call    board_stop_dma      /* or it could write a key into RAM that is already cleared */

    la      t0, ram_start
clear:
    .irp    offset, 0, 4, 8, 12, 16, 20, 24, 28
    sw      zero, \offset(t0)
    .endr
    addi    t0, t0, 32
    bltu    t0, sp, clear

    la      t0, data_start
    la      t1, data_end
    la      t2, data_image
copy:
    bgeu    t0, t1, done
    lw      t3, (t2)
    sw      t3, (t0)
    addi    t0, t0, 4
    addi    t2, t2, 4
    j       copy
done:
    .irp    register, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    li      \register, 0
    .endr
    call    board_forget

    mv      a0, s0
    csrr    a1, mcause
    csrr    a2, mepc
    j       board_main
