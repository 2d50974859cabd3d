/* The user's side of the C API: a kemsoc_randombytes that Python supplies. */
#include "kemsoc.h"

int (*random_source)(uint8_t *out, size_t length);

int kemsoc_randombytes(uint8_t *out, size_t length) {
    return random_source(out, length);
}
