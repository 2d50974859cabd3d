/* The table of checks, which answers.py generates for each build. */
#ifndef KEMSOC_SELF_TEST_H
#define KEMSOC_SELF_TEST_H

#include <stdint.h>

#include "messages.h"
#include "self_test_constants.h"

/* One program of the accelerator, from the pattern to its output. Returns a status of the library. */
typedef int check_program(uint8_t *out, const uint8_t *pattern);

typedef struct {
    check_program *program;
    uint16_t unit, status, output_bytes;
    uint8_t answer[ANSWER_BYTES]; /* the XOR of the halves of the output, or of its SHA3-256 if it is longer */
} known_answer;

extern const known_answer known_answers[KNOWN_ANSWERS];

#endif
