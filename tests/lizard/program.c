/*
 * Makes one of Lizard's calls: `program CALL WORKSPACE_BYTES LENGTH...`, with a length for each other argument. A
 * negative one marks an output. The inputs come from standard input, and the outputs go to standard output.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kemsoc.h"

typedef int any_call(void *, void *, void *, void *, void *);

#define CALL(name) {#name, (any_call *)(void (*)(void))kemsoc_##name},
#define CALLS_OF_SET(n)                                                                                                \
    CALL(lizard_cca_##n##_keypair_derand)                                                                              \
    CALL(lizard_kem_##n##_keypair_derand) CALL(lizard_kem_##n##_enc_derand) CALL(lizard_kem_##n##_dec)

static const struct {
    const char *name;
    any_call *call;
} calls[] = {CALLS_OF_SET(n536) CALLS_OF_SET(n663) CALLS_OF_SET(n816) CALLS_OF_SET(n952) CALLS_OF_SET(n1088)
                 CALLS_OF_SET(n1300)};

int main(int count, char **words) {
    void *arguments[5] = {0};
    long lengths[4];
    int buffers = count - 3, status = -1;
    for (int i = 0; i < buffers; i++) {
        lengths[i] = atol(words[3 + i]);
        arguments[i] = malloc(labs(lengths[i]));
        if (lengths[i] > 0 && fread(arguments[i], lengths[i], 1, stdin) != 1)
            return EXIT_FAILURE;
    }
    arguments[buffers] = malloc(atol(words[2]));
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(calls[i].name, words[1]) == 0)
            status = calls[i].call(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    for (int i = 0; i < buffers; i++)
        if (lengths[i] < 0)
            fwrite(arguments[i], -lengths[i], 1, stdout);
    return status;
}
