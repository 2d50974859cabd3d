/* Comparing, choosing and erasing secret bytes, in constant time. */
#ifndef KEMSOC_SECRETS_H
#define KEMSOC_SECRETS_H

#include <stddef.h>
#include <stdint.h>

#include "kem/private.h"

/* Zero if the strings are equal. They may have any alignment. */
uint32_t difference(const uint8_t *a, const uint8_t *b, size_t length) PRIVATE(difference);

/* Copies `count` words, unless `condition` is zero. */
void copy_if(uint32_t *to, const uint32_t *from, size_t count, uint32_t condition) PRIVATE(copy_if);

/*
 * Zeroes the stack that the caller's calls to kernels have used, with their buffers and the registers they spilled.
 * In assembly, or compiled by GCC 12 or later, it also overwrites the registers that a function need not keep.
 */
void wipe_stack(void) PRIVATE(wipe_stack);

#endif
