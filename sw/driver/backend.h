/* The kernel interface on the accelerator. Every call only queues commands; docs/programming.md describes them. */
#ifndef KEMSOC_DRIVER_BACKEND_H
#define KEMSOC_DRIVER_BACKEND_H

#include "program.h"

#define ENTRY __attribute__((flatten))
/* There is one operand, and it is on the chip. */
#define OPERAND(s) operand *const s = NULL
#define OPERAND_IN(s, room) OPERAND(s)

static inline void workspace_open(workspace *w) {
    *w = (workspace){.device = device};
    /* The inputs must be in memory before DMA reads them. */
    __asm__ volatile("" : : : "memory");
    w->device->begin = SCHEME_RING;
}

static inline int workspace_close(workspace *w) {
    release_held(w);
    return device_finish();
}

/* The accelerator wipes all that a program has used, before it is done. */
static inline void operand_wipe(workspace *w, operand *s) {
    (void)w;
    (void)s;
}

#include "bytes.h"
#include "polynomials.h"

#endif
