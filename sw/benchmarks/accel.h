/* Benchmarks for the accelerator: programs that run one kernel over and over, on operands that are on the chip. */
#ifndef KEMSOC_BENCHMARKS_ACCEL_H
#define KEMSOC_BENCHMARKS_ACCEL_H

/* There is a copy for each scheme, and the CPU's time is not what is measured. */
#pragma GCC optimize("Os")

#include "benchmark.h"
#include "kernel.h"

#define MOST_RUNS 16

/* Runs the kernel `runs` times, up to MOST_RUNS. Nothing else in the program depends on `runs`. */
typedef int kernel_program(const benchmark_request *request, unsigned runs);

int time_one_more_run(const benchmark_request *request, unsigned long *cycles, kernel_program *program);

#ifdef SCHEME_N

enum { GIVEN_SEED, RESULT_SEED };

#define MULTIPLY_ONE (DO_MULTIPLY | ARITHMETIC_OTHER(VECTOR_OPERANDS) | ARITHMETIC_TERMS(1) | ARITHMETIC_FRESH(true))
/* Enough for any size. With the kernel's own, they must not fill the queue. */
#define TRANSFORMS_DURING_DMA 2

static inline void transform(workspace *w) {
    compute(w, DO_NTT | slots(VECTOR_ACCUMULATORS, 1));
}

/* Returns false for a kernel that this scheme lacks. */
static inline bool queue_kernel(workspace *w, uint32_t kernel, const uint8_t *packed) {
    if ((kernel == KERNEL_HELPREC || kernel == KERNEL_REC) && SCHEME_N != RECONCILED_ENTRIES)
        return false;
    switch (kernel) {
    case KERNEL_NTT:
        transform(w);
        break;
    case KERNEL_INVERSE_NTT:
        /* Each run takes the result of the one before, as it does in the forward transform. */
        compute_acc(w, RING_COMPLETE ? w->acc ^ VECTOR_SPARE : w->acc, DO_INTT | ARITHMETIC_OTHER(w->acc));
        break;
    case KERNEL_PRODUCT:
        queue_at(w, packed, unpack_raw(1));
        compute_acc(w, VECTOR_ACCUMULATORS, MULTIPLY_ONE | ARITHMETIC_SOURCE(SOURCE_UNPACKED));
        break;
    case KERNEL_SUM:
        queue_at(w, packed, unpack_raw(1));
        compute_acc(w, VECTOR_ACCUMULATORS, DO_ADD | ARITHMETIC_SOURCE(SOURCE_UNPACKED));
        break;
    case KERNEL_UNIFORM:
        queue(w, sample_uniform(GIVEN_SEED, BY_ROWS, 0, 1) | DO_SAMPLE);
        compute_acc(w, VECTOR_ACCUMULATORS, DO_LOAD | ARITHMETIC_SOURCE(SOURCE_SAMPLED));
        break;
    case KERNEL_NOISE:
        sample_noise(w, NOISE1, GIVEN_SEED, 0, 1);
        compute_acc(w, VECTOR_ACCUMULATORS, DO_LOAD | ARITHMETIC_SOURCE(SOURCE_SAMPLED));
        break;
    case KERNEL_HELPREC:
        output_acc(w);
        compute_hints(w, RESULT_SEED, GIVEN_SEED);
        break;
    case KERNEL_REC:
        reconcile(w, RESULT_SEED);
        break;
    case KERNEL_KECCAK_F:
        hash_start(w, SHA3_256);
        hash_end(w);
        hash_output(w, RESULT_SEED);
        break;
    default:
        return false;
    }
    release_held(w);
    return true;
}

static ENTRY int run_kernel(const benchmark_request *request, unsigned runs) {
    const uint32_t kernel = request->kernel;
    bool known = true;
    workspace w;
    workspace_open(&w);
    seeds_load(&w, GIVEN_SEED, 1, (const uint8_t *)request->seed);
    /* A permutation is so short that the CPU needs a head start, or its own pace would be measured. */
    if (kernel == KERNEL_KECCAK_F) {
        hash_start(&w, SHA3_512);
        for (unsigned i = 0; i < 2; i++)
            hash_bytes(&w, (const uint8_t *)request->room, SCHEME_N * sizeof *request->room);
    }
    for (unsigned run = 0; run < MOST_RUNS; run++) {
        /* Work for the butterflies, during which DMA brings the other operand onto the chip. */
        if (kernel == KERNEL_PRODUCT || kernel == KERNEL_SUM) {
            for (unsigned i = 0; i < TRANSFORMS_DURING_DMA; i++)
                transform(&w);
        }
        if (run < runs)
            known = queue_kernel(&w, kernel, (const uint8_t *)request->room);
    }
    /* The samples' FIFO wipes itself in spare cycles. A protocol has plenty, so the benchmark gives it some too. */
    if (kernel == KERNEL_UNIFORM || kernel == KERNEL_NOISE) {
        for (unsigned entries = 0; entries < 2048; entries += SCHEME_N)
            transform(&w);
    }
    int status = workspace_close(&w);
    return known ? status : BENCHMARK_MISSING;
}

int SCHEME_CALL(benchmark)(benchmark_request *request, unsigned long *cycles) {
    return time_one_more_run(request, cycles, run_kernel);
}

#endif
#endif
