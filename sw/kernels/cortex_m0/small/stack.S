/* Less deep, with the smaller frame of this Keccak-f. */
#include "kernels/thumb_wipe.inc"

wipe_stack 512
