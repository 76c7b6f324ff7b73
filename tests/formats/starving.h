/* Failing each allocation of each sparse operation in turn. */
#ifndef SPG_TESTS_FORMATS_STARVING_H
#define SPG_TESTS_FORMATS_STARVING_H

/* On the calling thread's back end, for `trials` tensors of various forms. */
void assert_operations_survive_allocation_failures(int trials);

#endif
