/* The diagonals that turn A into the normalised S. */
#include "graph/diffusion.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/reals.h"
#include "graph/order.h"

#include <float.h>

static void fill_loops(const spg_graph *graph, spg_loops add_loops, spg_tensor *loops)
{
    const spg_csr csr = spg_csr_of(graph->inflow);
    const spg_dtype dtype = loops->dtype;
    void *added = spg_elements(loops);
#pragma omp parallel for num_threads(spg_threads_for(csr.rows + csr.entries))
    for (int64_t node = 0; node < csr.rows; node++)
        spg_set_real(added, dtype, node,
                     add_loops == SPG_LOOPS_ALL || spg_csr_find(&csr, node, node) < 0);
}

static spg_status refuse_degree(const spg_graph *graph, int64_t row, double degree,
                                spg_error *error)
{
    spg_name_buffer buffer;
    const spg_text name = spg_names_text(graph->nodes, spg_node_of_row(graph, row), &buffer);
    if (degree < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "node \"%.*s\" has the negative degree %g, which cannot be normalised; see "
                        "--norm none, --min-weight and --unweighted",
                        SPG_QUOTED(name), degree);
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "node \"%.*s\" has the degree %g, too extreme to divide by; rescale the weights, "
        "or see --dtype float64",
        SPG_QUOTED(name), degree);
}

/* scales = (degrees + loops)^(-1), or ^(-1/2), with 1/0 = 0. */
static spg_status fill_scales(const spg_graph *graph, spg_normalization norm, bool any_sign,
                              const spg_tensor *loops, spg_tensor *scales, spg_error *error)
{
    const spg_tensor *degrees;
    SPG_TRY(spg_cached_degree(
        graph, norm == SPG_NORMALIZATION_WALK ? SPG_DEGREE_OUT_WEIGHT : SPG_DEGREE_IN_WEIGHT,
        &degrees, error));
    const spg_dtype dtype = scales->dtype;
    const double smallest = dtype == SPG_FLOAT32 ? FLT_MIN : DBL_MIN,
                 *listed = spg_elements(degrees);
    const void *added = loops ? spg_elements(loops) : NULL;
    void *inverses = spg_elements(scales);
    const int64_t nodes = spg_graph_node_count(graph);
    int64_t faulty = nodes;
#pragma omp parallel for num_threads(spg_threads_for(4 * nodes)) reduction(min : faulty)
    for (int64_t node = 0; node < nodes; node++) {
        const double degree = listed[node] + (added ? spg_real_at(added, dtype, node) : 0);
        const double size = any_sign ? fabs(degree) : degree;
        const bool usable = size >= smallest && size <= 1 / smallest;
        if (!usable && degree != 0)
            faulty = spg_min_i64(faulty, node);
        spg_set_real(inverses, dtype, node,
                     usable ? 1 / (norm == SPG_NORMALIZATION_SYM ? sqrt(degree) : degree) : 0);
    }
    if (faulty < nodes)
        return refuse_degree(
            graph, faulty, listed[faulty] + (added ? spg_real_at(added, dtype, faulty) : 0), error);
    return SPG_OK;
}

spg_status spg_diffusion_normalize(const spg_graph *graph, spg_normalization norm,
                                   spg_loops add_loops, spg_diffusion *diffusion, spg_error *error)
{
    spg_status status;
    const int64_t nodes = spg_graph_node_count(graph);
    const spg_dtype dtype = spg_sparse_dtype(diffusion->inflow.matrix);
    spg_tensor *loops = NULL, *scales = NULL;
    if (add_loops != SPG_LOOPS_NONE) {
        SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, nodes, &loops, error));
        fill_loops(graph, add_loops, loops);
    }
    if (norm != SPG_NORMALIZATION_NONE) {
        SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, nodes, &scales, error));
        SPG_TRY_OR_CLEANUP(fill_scales(graph, norm, false, loops, scales, error));
    }
    SPG_TRY_OR_CLEANUP(spg_operator_import(&diffusion->inflow, loops, &diffusion->loops, error));
    SPG_TRY_OR_CLEANUP(spg_operator_import(
        &diffusion->inflow, scales,
        norm == SPG_NORMALIZATION_WALK ? &diffusion->right : &diffusion->left, error));
    if (norm == SPG_NORMALIZATION_SYM)
        diffusion->right = spg_tensor_retain(diffusion->left);
cleanup:
    spg_tensor_release(loops);
    spg_tensor_release(scales);
    return status;
}

spg_status spg_diffusion_average(const spg_graph *graph, spg_diffusion *diffusion, spg_error *error)
{
    spg_tensor *scales;
    SPG_TRY(spg_empty_vector(spg_sparse_dtype(diffusion->inflow.matrix),
                             spg_graph_node_count(graph), &scales, error));
    spg_status status = fill_scales(graph, SPG_NORMALIZATION_MEAN, true, NULL, scales, error);
    if (status == SPG_OK)
        status = spg_operator_import(&diffusion->inflow, scales, &diffusion->left, error);
    spg_tensor_release(scales);
    return status;
}
