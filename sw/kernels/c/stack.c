/* A target that knows how deep its kernels go replaces this file, since the wiping counts as stack too. */
#include "kem/wipe.h"
#include "secrets.h"

/*
 * More than the deepest chain of calls below a protocol needs. On x86-64, the first call of memcpy may run the lazy
 * binder, which saves every vector register on the stack: over 2 KiB with AVX-512.
 */
#if defined(__OPTIMIZE__) && !defined(__x86_64__)
#define KERNEL_STACK_BYTES (256 * sizeof(void *))
#else
#define KERNEL_STACK_BYTES (1024 * sizeof(void *))
#endif

#if __GNUC__ >= 12 && !defined(__clang__)
#define ZEROES_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define ZEROES_REGISTERS
#endif

ZEROES_REGISTERS __attribute__((noinline)) void wipe_stack(void) {
    uint32_t stack[KERNEL_STACK_BYTES / sizeof(uint32_t)];
    wipe(stack, sizeof stack);
#if defined(__ARM_FEATURE_SIMD32) && __ARM_ARCH_PROFILE == 'M'
    /* Clears the GE flags, which the kernels' last dual addition has set. */
    __asm__ volatile("uadd8 %0, %0, %0" : "+r"((uint32_t){0}));
#endif
}
