/* SGC, SIGN and APPNP. */
#include "job.h"

#include <float.h>
#include <inttypes.h>

/* degree^(-1), or ^(-1/2), with 1/0 = 0. */
static spg_status invert_degrees(job *self, Vec degrees, bool by_root)
{
    const double smallest = spg_tensor_dtype(self->features) == SPG_FLOAT32 ? FLT_MIN : DBL_MIN;
    char fault[160] = "";
    PetscInt faulty = -1;
    PetscScalar *cells;
    VecGetArray(degrees, &cells);
    for (PetscInt row = 0; row < own_rows(self) && faulty < 0; row++) {
        const double degree = cells[row];
        if (degree >= smallest && degree <= 1 / smallest) {
            cells[row] = 1 / (by_root ? sqrt(degree) : degree);
        } else if (degree != 0) {
            faulty = row;
            snprintf(fault, sizeof fault,
                     degree < 0 ? "has the negative degree %g, which cannot be normalised; see "
                                  "--norm none and --unweighted"
                                : "has the degree %g, too extreme to divide by; rescale the "
                                  "weights, or see --dtype float64",
                     degree);
        }
    }
    VecRestoreArray(degrees, &cells);
    return refuse_row(self, faulty, fault);
}

static spg_status normalize_in_edges(job *self, spg_normalization norm)
{
    if (norm == SPG_NORMALIZATION_NONE)
        return SPG_OK;
    Vec scales = weighted_degrees(self, norm == SPG_NORMALIZATION_WALK);
    const spg_status status = invert_degrees(self, scales, norm == SPG_NORMALIZATION_SYM);
    MatDiagonalScale(self->in_edges, norm == SPG_NORMALIZATION_WALK ? NULL : scales,
                     norm == SPG_NORMALIZATION_MEAN ? NULL : scales);
    VecDestroy(&scales);
    return status;
}

/* In place, and with the sums in float64. */
static void normalize_rows(spg_tensor *features)
{
    const int64_t rows = spg_tensor_shape(features)[0], width = spg_tensor_shape(features)[1];
    const bool single = spg_tensor_dtype(features) == SPG_FLOAT32;
    float *floats = spg_tensor_mutable_data(features);
    double *doubles = spg_tensor_mutable_data(features);
    for (int64_t start = 0; start < rows * width; start += width) {
        double sum = 0;
        for (int64_t cell = start; cell < start + width; cell++)
            sum += single ? floats[cell] : doubles[cell];
        for (int64_t cell = start; sum != 0 && cell < start + width; cell++) {
            if (single)
                floats[cell] = (float)(floats[cell] / sum);
            else
                doubles[cell] /= sum;
        }
    }
}

/* H ← (1 − α)·S·H + α·X, where only APPNP has an α, and only SIGN keeps more than the last H. */
static void take_hops(job *self, const panel *columns, const void *rules)
{
    const spg_propagate_options *options = rules;
    const bool every_hop = options->method == SPG_METHOD_SIGN;
    Vec current = columns->x;
    for (int64_t hop = 0; hop < options->hops; hop++) {
        Vec next = columns->spares[hop % 2];
        if (every_hop)
            keep_block(self, columns, current, hop);
        multiply(self, columns->in_edges, current, next);
        if (options->method == SPG_METHOD_APPNP)
            VecAXPBY(next, options->restart, 1 - options->restart, columns->x);
        current = next;
    }
    keep_block(self, columns, current, every_hop ? options->hops : 0);
}

static spg_status run(job *self)
{
    spg_job *own = &self->common;
    spg_propagate_options options = own->given.propagate;
    const bool every_hop = options.method == SPG_METHOD_SIGN;
    if (options.method > SPG_METHOD_APPNP)
        return SPG_FAIL(&own->error, SPG_ERROR_ARGUMENT,
                        "the methods here are sgc, sign and appnp; run the others with spargo");
    if (options.dtype == SPG_FLOAT16 || options.dtype == SPG_BFLOAT16)
        return SPG_FAIL(&own->error, SPG_ERROR_ARGUMENT,
                        "--dtype takes float32 and float64 here; spargo has the halves");
    if (options.add_loops == SPG_LOOPS_AUTO)
        options.add_loops = every_hop ? SPG_LOOPS_NONE : SPG_LOOPS_MISSING;
    SPG_TRY(prepare_panels(self, options.add_loops));
    SPG_TRY(normalize_in_edges(self, options.norm));
    if (options.row_normalize)
        normalize_rows(self->features);
    SPG_TRY(for_each_panel(self, every_hop ? options.hops + 1 : 1, take_hops, &options));
    spg_describe_propagation(own);
    return every_hop ? send_result(self, NULL, options.hops + 1)
                     : send_result(self, &(const char *){""}, 1);
}

const mpi_command DISTRIBUTED_PROPAGATE = {
    "propagate",
    "Multiplies the features X by the normalised adjacency matrix S, as spargo does.\n\n"
    "  sgc     S^K X\n"
    "  sign    X, SX, ..., S^K X side by side, or a file each with -o x{hop}.npy\n"
    "  appnp   K steps of H = (1 - A) S H + A X\n\n" ABOUT_FEATURE_RESULTS,
    "  mpirun -n 4 spargo-mpi propagate cites.spg --features x.npy -o smooth.npy\n"
    "  mpirun -n 4 spargo-mpi propagate cites.spg --features x.npy --method sign -o 'x{hop}.npy'\n",
    run};
