/* Ends the program on a breach. The tests plant one for each rule, which they know by its text. */
#ifndef KEMSOC_CHECKING_RULE_H
#define KEMSOC_CHECKING_RULE_H

#include <stdio.h>
#include <stdlib.h>

#define RULE(holds, text) ((holds) ? (void)0 : (fprintf(stderr, "broken rule: %s\n", text), _Exit(EXIT_FAILURE)))

#endif
