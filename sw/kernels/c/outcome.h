/* How a protocol's call ends in software, where all its work is done by then. */
#ifndef KEMSOC_OUTCOME_H
#define KEMSOC_OUTCOME_H

#include "kem/outputs.h"
#include "kemsoc.h"

#define conclude(submitted, a, a_bytes, b, b_bytes)                                                                    \
    ((submitted) == KEMSOC_OK ? KEMSOC_OK : clear_outputs(submitted, a, a_bytes, b, b_bytes))

#endif
