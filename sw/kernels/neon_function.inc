/* Starts kemsoc_private_<name>, in either instruction set of the Cortex-A53. */
.macro function name
    .global kemsoc_private_\name
    .hidden kemsoc_private_\name
    .type kemsoc_private_\name, %function
    .balign 16
kemsoc_private_\name:
.endm
