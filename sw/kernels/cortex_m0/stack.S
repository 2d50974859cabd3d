#include "kernels/thumb_wipe.inc"

wipe_stack 656
