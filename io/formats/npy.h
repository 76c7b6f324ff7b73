/* NumPy's .npy format. */
#ifndef SPG_IO_FORMATS_NPY_H
#define SPG_IO_FORMATS_NPY_H

#include "io/formats/format.h"

#define SPG_NPY_MAGIC "\x93NUMPY"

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

/* Converts the file's elements to the machine's byte order and their dtype's width, in place. */
SPG_MUST_USE spg_status spg_decode_npy_elements(const spg_npy_description *array, char *bytes,
                                                int64_t count, spg_error *error);

/* An array that is one string of three letters. */
SPG_MUST_USE spg_status spg_read_npy_word(spg_input *input, char word[4], spg_error *error);

/* NumPy's code for a dtype, such as "f4"; NULL for bfloat16, which it lacks. */
const char *spg_npy_code(spg_dtype dtype);

typedef struct spg_npy_header {
    size_t length;
    char bytes[256 + 24 * SPG_MAX_DIMS];
} spg_npy_header;

/* `code` is NumPy's for the elements, such as "f4". The padding ends with `mark`, and has room
 * for one even where that is "". */
spg_npy_header spg_make_npy_header(const char *code, int dims, const int64_t *shape,
                                   const char *mark);

/* Contiguous, and in a dtype that NumPy has. */
SPG_MUST_USE spg_status spg_to_numpy_form(const spg_tensor *array, spg_tensor **plain,
                                          spg_error *error);

#endif
