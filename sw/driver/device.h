/* Starting and ending a program on the accelerator. One program runs at a time. */
#ifndef KEMSOC_DEVICE_H
#define KEMSOC_DEVICE_H

#include <stddef.h>

#include "accelerator_isa.h"
#include "kem/private.h"

/* Never null. Until kemsoc_init has found an accelerator, writes go to a stand-in and device_finish fails. */
extern accelerator_registers *device PRIVATE(device);

/* Waits until the queued commands are done and all is wiped, and makes its output visible. Returns a status, and on any
 * but KEMSOC_OK clears the two outputs. */
int device_finish(uint8_t *a, size_t a_bytes, uint8_t *b, size_t b_bytes) PRIVATE(device_finish);

#endif
