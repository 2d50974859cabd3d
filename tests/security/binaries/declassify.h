/* Comes before every file of the library, and turns the two macros of kernel.h into requests to valgrind. */
#include <valgrind/memcheck.h>

#define DECLASSIFY_BYTES(bytes, length) ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, length))
#define DECLASSIFY_SEED(w, value) DECLASSIFY_BYTES((w)->machine.seeds[value], SEED_BYTES)
