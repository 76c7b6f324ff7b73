/* NumPy's .npy format. */
#ifndef SPG_IO_FORMATS_NPY_READ_H
#define SPG_IO_FORMATS_NPY_READ_H

#include "io/bytes/input.h"

#define SPG_NPY_MAGIC "\x93NUMPY"

static inline bool spg_has_npy_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_NPY_MAGIC, strlen(SPG_NPY_MAGIC));
}

/* Either order and either byte order. Unsigned types past uint8 widen to the next signed one. */
SPG_MUST_USE spg_status spg_read_npy(spg_input *input, spg_tensor **array, spg_error *error);

typedef struct spg_npy_type {
    const char *code;
    spg_dtype dtype;
    size_t size; /* in the file; less than the dtype's where it widens */
} spg_npy_type;

typedef struct spg_npy_description {
    spg_npy_type type;
    bool big_endian, fortran_order;
    int dims;
    int64_t shape[SPG_MAX_DIMS];
} spg_npy_description;

/* Reads the header, which the elements follow. */
SPG_MUST_USE spg_status spg_read_npy_description(spg_input *input, spg_npy_description *array,
                                                 spg_error *error);

/* Brings elements as they lay in the file into the form of their dtype, in place. */
SPG_MUST_USE spg_status spg_settle_npy_elements(const spg_npy_description *array, char *bytes,
                                                int64_t count, spg_error *error);

/* An array that is one string of three letters. */
SPG_MUST_USE spg_status spg_read_npy_word(spg_input *input, char word[4], spg_error *error);

/* NumPy's code for a dtype, such as "f4"; NULL for bfloat16, which it lacks. */
const char *spg_npy_code(spg_dtype dtype);

#endif
