/* NumPy's .npy format. */
#ifndef SPG_IO_READ_NPY_H
#define SPG_IO_READ_NPY_H

#include "io/bytes/input.h"

#define SPG_NPY_MAGIC "\x93NUMPY"

static inline bool spg_has_npy_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_NPY_MAGIC, strlen(SPG_NPY_MAGIC));
}

/* Either order and either byte order. Unsigned types past uint8 widen to the next signed one. */
SPG_MUST_USE spg_status spg_read_npy(spg_input *input, spg_tensor **array, spg_error *error);

/* An array that is one string of three letters. */
SPG_MUST_USE spg_status spg_read_npy_word(spg_input *input, char word[4], spg_error *error);

/* NumPy's code for a dtype, such as "f4"; NULL for bfloat16, which it lacks. */
const char *spg_npy_code(spg_dtype dtype);

#endif
