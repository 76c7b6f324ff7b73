/* Labels as numbers: checking, hiding and splitting them, and turning them into scores and back. */
#include "graph/learning/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/reals.h"

#include <float.h>

static const double TIE_IN_LAST_PLACES = 64;

static bool is_index_vector(const spg_tensor *tensor)
{
    return tensor->geometry.dims == 1 && (tensor->dtype == SPG_INT32 || tensor->dtype == SPG_INT64);
}

spg_status spg_take_labels(const spg_tensor *labels, int64_t nodes, int64_t classes,
                           spg_tensor **taken, spg_error *error)
{
    if (!is_index_vector(labels))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "labels are an int32 or int64 vector, not %s with %d dims",
                        spg_dtype_name(labels->dtype), labels->geometry.dims);
    const int64_t count = spg_size_of(labels, 0);
    if (nodes >= 0 && count != nodes)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "there are %" PRId64 " labels for %" PRId64 " nodes", count, nodes);
    spg_tensor *packed;
    SPG_TRY(spg_pack_on(SPG_DEVICE_CPU, labels, SPG_INT64, &packed, error));
    const int64_t *class_of = spg_elements(packed);
    int64_t highest = -1;
    for (int64_t node = 0; node < count; node++)
        highest = spg_max_i64(highest, class_of[node]);
    return spg_deliver(highest < classes
                           ? SPG_OK
                           : SPG_FAIL(error, SPG_ERROR_INDEX,
                                      "%" PRId64 " is no position among %" PRId64 " classes",
                                      highest, classes),
                       packed, taken);
}

/* Copies the labels of a set of nodes. */
static spg_status reveal(const spg_tensor *labels, const spg_tensor *nodes, int64_t *visible,
                         spg_error *error)
{
    const int64_t count = spg_size_of(labels, 0), *class_of = spg_elements(labels);
    const bool is_mask = nodes->dtype == SPG_BOOL && nodes->geometry.dims == 1;
    if (is_mask ? spg_size_of(nodes, 0) != count : !is_index_vector(nodes))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a set of nodes is a vector of positions, or a bool for each of %" PRId64,
                        count);
    spg_tensor *packed;
    SPG_TRY(spg_pack_on(SPG_DEVICE_CPU, nodes, SPG_INT64, &packed, error));
    spg_status status = SPG_OK;
    const int64_t *listed = spg_elements(packed);
    for (int64_t i = 0; status == SPG_OK && i < spg_size_of(packed, 0); i++) {
        const int64_t node = is_mask ? i : listed[i];
        if (node < 0 || node >= count)
            status = SPG_FAIL(error, SPG_ERROR_INDEX,
                              "%" PRId64 " is no position among %" PRId64 " nodes", node, count);
        else if (!is_mask || listed[i])
            visible[node] = class_of[node];
    }
    spg_tensor_release(packed);
    return status;
}

spg_status spg_hide_labels(const spg_tensor *labels, int64_t classes, const spg_tensor *nodes,
                           spg_tensor **visible, spg_error *error)
{
    spg_status status;
    spg_tensor *all = NULL, *some = NULL;
    SPG_TRY_OR_CLEANUP(spg_take_labels(labels, -1, classes, &all, error));
    SPG_TRY_OR_CLEANUP(spg_clone(all, &some, error));
    if (nodes) {
        memset(spg_elements(some), -1, spg_size_of(some, 0) * sizeof(int64_t));
        status = reveal(all, nodes, spg_elements(some), error);
    }
cleanup:
    spg_tensor_release(all);
    return spg_deliver(status, some, visible);
}

int64_t spg_count_labelled(const spg_tensor *labels)
{
    const int64_t *class_of = spg_elements(labels);
    int64_t count = 0;
    for (int64_t node = 0; node < spg_size_of(labels, 0); node++)
        count += class_of[node] >= 0;
    return count;
}

spg_status spg_require_labelled(const spg_tensor *labels, spg_error *error)
{
    if (spg_count_labelled(labels) == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "no node has a label to learn from");
    return SPG_OK;
}

spg_status spg_list_labelled(const spg_tensor *labels, int64_t length, spg_tensor **positions,
                             spg_tensor **their_labels, spg_error *error)
{
    SPG_TRY(spg_empty_vector(SPG_INT64, length, positions, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, length, their_labels, error));
    const int64_t *class_of = spg_elements(labels);
    int64_t *listed = spg_elements(*positions), *theirs = spg_elements(*their_labels), count = 0;
    for (int64_t node = 0; node < spg_size_of(labels, 0); node++) {
        if (class_of[node] >= 0) {
            listed[count] = node;
            theirs[count++] = class_of[node];
        }
    }
    for (; count < length; count++) {
        listed[count] = listed[0];
        theirs[count] = -1;
    }
    return SPG_OK;
}

spg_status spg_split_labels(const spg_tensor *labels, uint64_t seed, spg_tensor **train,
                            spg_tensor **valid, spg_tensor **test, spg_error *error)
{
    spg_status status;
    spg_tensor *taken = NULL, *order = NULL, *masks[3] = {NULL};
    SPG_TRY_OR_CLEANUP(spg_take_labels(labels, -1, INT64_MAX, &taken, error));
    const int64_t nodes = spg_size_of(taken, 0), labelled = spg_count_labelled(taken);
    SPG_TRY_OR_CLEANUP(spg_randperm(SPG_INT64, labelled, seed, &order, error));
    for (size_t part = 0; part < SPG_COUNT_OF(masks); part++)
        SPG_TRY_OR_CLEANUP(spg_zeros(SPG_BOOL, 1, &nodes, &masks[part], error));
    const int64_t *class_of = spg_elements(taken), *rank = spg_elements(order);
    const int64_t first_valid = (3 * labelled + 2) / 5, first_test = (4 * labelled + 2) / 5;
    for (int64_t node = 0; node < nodes; node++) {
        if (class_of[node] >= 0) {
            bool *mask = spg_elements(masks[(*rank >= first_valid) + (*rank >= first_test)]);
            mask[node] = true;
            rank++;
        }
    }
    *train = spg_tensor_retain(masks[0]);
    *valid = spg_tensor_retain(masks[1]);
    *test = spg_tensor_retain(masks[2]);
cleanup:
    spg_tensor_release(taken);
    spg_tensor_release(order);
    for (size_t part = 0; part < SPG_COUNT_OF(masks); part++)
        spg_tensor_release(masks[part]);
    return status;
}

spg_status spg_encode_labels(const spg_tensor *labels, int64_t classes, spg_dtype dtype,
                             spg_tensor **scores, spg_error *error)
{
    spg_status status;
    spg_tensor *taken = NULL, *encoded = NULL;
    SPG_TRY_OR_CLEANUP(spg_take_labels(labels, -1, classes, &taken, error));
    const int64_t nodes = spg_size_of(taken, 0), *class_of = spg_elements(taken);
    SPG_TRY_OR_CLEANUP(
        spg_zeros(spg_dtype_of_work(dtype), 2, (int64_t[]){nodes, classes}, &encoded, error));
    void *cells = spg_elements(encoded);
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++)
        if (class_of[node] >= 0)
            spg_set_real(cells, encoded->dtype, node * classes + class_of[node], 1);
cleanup:
    spg_tensor_release(taken);
    return spg_deliver(status, encoded, scores);
}

spg_status spg_take_scores(const spg_tensor *scores, spg_tensor **taken, spg_error *error)
{
    if (scores->geometry.dims != 2 || spg_dtype_is_complex(scores->dtype))
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "scores are a real matrix with a column for each class, not %s with %d dims",
            spg_dtype_name(scores->dtype), scores->geometry.dims);
    return spg_pack_on(SPG_DEVICE_CPU, scores, spg_dtype_of_work(scores->dtype), taken, error);
}

/* Equal sums that were added up in different orders must still tie. */
static int64_t best_class(const void *cells, spg_dtype dtype, int64_t node, int64_t classes)
{
    double highest = 0;
    for (int64_t column = 0; column < classes; column++) {
        const double score = spg_real_at(cells, dtype, node * classes + column);
        highest = score > highest ? score : highest;
    }
    const double tie = 1 - TIE_IN_LAST_PLACES * (dtype == SPG_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
    for (int64_t column = 0; highest > 0 && column < classes; column++)
        if (spg_real_at(cells, dtype, node * classes + column) >= tie * highest)
            return column;
    return -1;
}

spg_status spg_decode_labels(const spg_tensor *scores, spg_tensor **labels, spg_error *error)
{
    spg_status status;
    spg_tensor *taken = NULL;
    SPG_TRY_OR_CLEANUP(spg_take_scores(scores, &taken, error));
    const int64_t nodes = spg_size_of(taken, 0), classes = spg_size_of(taken, 1);
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, nodes, labels, error));
    int64_t *class_of = spg_elements(*labels);
    const void *cells = spg_elements(taken);
#pragma omp parallel for num_threads(spg_threads_for(nodes *classes))
    for (int64_t node = 0; node < nodes; node++)
        class_of[node] = best_class(cells, taken->dtype, node, classes);
cleanup:
    spg_tensor_release(taken);
    return status;
}
