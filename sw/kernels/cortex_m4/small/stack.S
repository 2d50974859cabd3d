/* thumb_wipe.inc says what the depth is. */
#include "kernels/thumb_wipe.inc"

wipe_stack 352
