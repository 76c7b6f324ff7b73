/* Arithmetic on shapes and strides. */
#ifndef SPG_DENSE_GEOMETRY_H
#define SPG_DENSE_GEOMETRY_H

#include "dense/tensor.h"

/* A shape as "[2, 3]", for messages: pass `spg_shape_text(...).text` to the format. */
typedef struct spg_shape_words {
    char text[SPG_MAX_DIMS * sizeof "-9223372036854775808, "];
} spg_shape_words;

spg_shape_words spg_shape_text(int dims, const int64_t *shape);

static inline spg_shape_words spg_shape_text_of(const spg_tensor *tensor)
{
    return spg_shape_text(tensor->geometry.dims, tensor->geometry.shape);
}

/* Turns a caller's `*dim`, of `dims` dims, into one counted from the first. */
SPG_MUST_USE spg_status spg_wrap_dim(int *dim, int dims, spg_error *error);

bool spg_same_shape(const spg_geometry *a, const spg_geometry *b);

void spg_geometry_drop(spg_geometry *geometry, int dim);

/* The caller sees that there is room for another dim. */
void spg_geometry_insert(spg_geometry *geometry, int dim, int64_t size, int64_t stride);

/* Operations along a dim treat a tensor of no dims as a vector of one element. */
spg_geometry spg_at_least_vector(const spg_tensor *tensor);

/* Without the repeats of an expanded view. */
spg_geometry spg_without_repeats(const spg_tensor *tensor);

/* Widens the shape of `common` so that `other` broadcasts to it. Start from no dims. */
SPG_MUST_USE spg_status spg_broadcast_shape(spg_geometry *common, const spg_geometry *other,
                                            spg_error *error);

/* Shows `source` in the shape of `model`. */
SPG_MUST_USE spg_status spg_broadcast_to(const spg_geometry *source, const spg_geometry *model,
                                         spg_geometry *broadcast, spg_error *error);

/* The elements from the first to the last in memory, inclusive. */
int64_t spg_geometry_span(const spg_geometry *geometry);

/* False only where each element is sure to have its own address. */
bool spg_may_repeat_elements(const spg_geometry *geometry);

#endif
