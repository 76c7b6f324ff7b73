/* Dense tensors and all of their operations, which have the names and meanings of PyTorch's.
 *
 * These hold throughout, and the comments on the functions do not repeat them:
 *   - A negative `dim` counts from the last. A tensor of no dims answers to dims 0 and -1.
 *   - A dim or an index out of range is SPG_ERROR_INDEX. A shape or dtype that a call cannot take
 *     is SPG_ERROR_ARGUMENT, as is a `target` that is read-only or shows an element twice.
 *   - Views work on any device. Whatever touches elements needs them on the CPU, and otherwise
 *     fails with SPG_ERROR_UNAVAILABLE.
 *   - A result that is not a view is contiguous.
 *   - A `target` may overlap the other arguments, and is unchanged by a call that fails.
 *   - The number of threads never changes a result. */
#ifndef SPARGO_DENSE_H
#define SPARGO_DENSE_H

#include <spargo/dense/arithmetic.h>
#include <spargo/dense/copies.h>
#include <spargo/dense/factories.h>
#include <spargo/dense/indexing.h>
#include <spargo/dense/order.h>
#include <spargo/dense/print.h>
#include <spargo/dense/products.h>
#include <spargo/dense/random.h>
#include <spargo/dense/reductions.h>
#include <spargo/dense/scalar.h>
#include <spargo/dense/views.h>
#include <spargo/tensor.h>

#endif
