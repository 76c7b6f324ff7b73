/* Sparse tensors, all of their operations, and the back ends.
 *
 * The rules at the top of <spargo/dense.h> hold here too, and so do these:
 *   - Every operation takes every layout, with batch and dense dims, and means what it would on the
 *     dense tensors, unless its comment speaks of stored entries. Each element of a stored block or
 *     dense slice counts as stored.
 *   - A sparse result is coalesced, and has the layout of the first sparse argument as far as its
 *     shape allows: without blocks where they do not divide it, and COO where fewer than two dims
 *     are sparse. Its indices are int32 if those of the arguments are and it fits them.
 *   - The batches of a compressed layout hold equally many entries. Where a result's would not,
 *     the short ones get explicit zeros in their first free places.
 *   - A result may share arrays with an argument; `spg_sparse_clone` parts them.
 *   - Time and memory are linear in the stored elements of the arguments and the result, plus the
 *     offsets of a compressed layout, unless a comment gives another cost. */
#ifndef SPARGO_FORMATS_H
#define SPARGO_FORMATS_H

#include <spargo/backend.h>
#include <spargo/device.h>
#include <spargo/sparse.h>
#include <spargo/sparse/arithmetic.h>
#include <spargo/sparse/conversions.h>
#include <spargo/sparse/factories.h>
#include <spargo/sparse/products.h>
#include <spargo/sparse/structure.h>

#endif
