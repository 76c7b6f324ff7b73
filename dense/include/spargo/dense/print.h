/* Tensors as text. */
#ifndef SPARGO_DENSE_PRINT_H
#define SPARGO_DENSE_PRINT_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* Lays a tensor out as PyTorch prints it: four decimals, 80 columns, and for more than 1000
 * elements only the first and last three of each dim. The locale has no effect.
 *
 * Like snprintf, it writes at most `capacity` bytes, a terminator included, and gives the `length`
 * of the whole text without one. `length` may be NULL, and so may `text` if `capacity` is 0.
 * For PyTorch's "torch." before a dtype it writes "spargo.". */
SPG_API SPG_MUST_USE spg_status spg_tensor_format(const spg_tensor *tensor, char *text,
                                                  size_t capacity, size_t *length,
                                                  spg_error *error);

SPG_END_DECLARATIONS

#endif
