/* How a protocol's call ends on the accelerator, which has only been given its commands by then. */
#ifndef KEMSOC_OUTCOME_H
#define KEMSOC_OUTCOME_H

#include "device.h"

#define conclude(submitted, a, a_bytes, b, b_bytes) ((void)(submitted), device_finish(a, a_bytes, b, b_bytes))

#endif
