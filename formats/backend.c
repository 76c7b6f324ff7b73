/* Choosing a back end, and moving operands to and from it. */
#include "formats/backend.h"

#include "core/cpu.h"
#include "core/error.h"
#include "formats/graphblas/graphblas.h"
#include "formats/native/native.h"

#ifdef SPG_GRAPHBLAS_SONAME
#define GRAPHBLAS_TABLE (&SPG_GRAPHBLAS_BACKEND)
#else
#define GRAPHBLAS_TABLE NULL
#endif

static const struct {
    const char *name;
    const spg_backend_table *table; /* NULL where this build lacks it */
    const char *needs;              /* what a build with it needs */
} BACKENDS[] = {
    [SPG_BACKEND_AUTO] = {"auto", &SPG_NATIVE_BACKEND, NULL},
    [SPG_BACKEND_NATIVE] = {"native", &SPG_NATIVE_BACKEND, NULL},
    [SPG_BACKEND_GRAPHBLAS] = {"graphblas", GRAPHBLAS_TABLE,
                               "SuiteSparse:GraphBLAS (libgraphblas-dev)"},
    [SPG_BACKEND_CUDA] = {"cuda", NULL, NULL},
};

static _Thread_local spg_backend chosen_backend, last_backend;
static _Thread_local spg_isa forced_isa = SPG_ISA_COUNT;

const char *spg_backend_name(spg_backend backend)
{
    return (unsigned)backend < SPG_COUNT_OF(BACKENDS) ? BACKENDS[backend].name : NULL;
}

spg_status spg_backend_probe(spg_backend backend, spg_error *error)
{
    if (!spg_backend_name(backend))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a back end", (int)backend);
    if (BACKENDS[backend].table)
        return BACKENDS[backend].table->open(error);
    const char *needs = BACKENDS[backend].needs;
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "this build of spargo has no %s back end%s%s",
                    BACKENDS[backend].name, needs ? "; build it with " : "", needs ? needs : "");
}

spg_status spg_set_backend(spg_backend backend, spg_error *error)
{
    SPG_TRY(spg_backend_probe(backend, error));
    chosen_backend = backend;
    return SPG_OK;
}

spg_backend spg_get_backend(void)
{
    return chosen_backend;
}

spg_backend spg_last_backend(void)
{
    return last_backend;
}

const spg_backend_table *spg_backend_for(spg_backend fastest)
{
    const bool free_choice =
        chosen_backend == SPG_BACKEND_AUTO && spg_backend_probe(fastest, NULL) == SPG_OK;
    const spg_backend_table *table = BACKENDS[free_choice ? fastest : chosen_backend].table;
    last_backend = table->id;
    return table;
}

void spg_force_isa(spg_isa isa)
{
    forced_isa = isa;
}

spg_status spg_isa_in_force(spg_isa *isa, spg_error *error)
{
    *isa = forced_isa;
    return forced_isa == SPG_ISA_COUNT ? spg_isa_choose(isa, error) : SPG_OK;
}

const char *spg_instruction_set_name(int index)
{
    return (unsigned)index < SPG_ISA_COUNT ? spg_isa_name((spg_isa)index) : NULL;
}

spg_status spg_instruction_set_probe(int index, spg_error *error)
{
    if (!spg_instruction_set_name(index))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not an instruction set", index);
    const char *obstacle = spg_isa_obstacle((spg_isa)index);
    return obstacle ? SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "%s", obstacle) : SPG_OK;
}

spg_status spg_get_instruction_set(int *index, spg_error *error)
{
    spg_isa isa;
    SPG_TRY(spg_isa_choose(&isa, error));
    *index = (int)isa;
    return SPG_OK;
}

spg_status spg_operator_prepare(const spg_sparse *matrix, spg_dtype dtype, spg_operator *prepared,
                                spg_error *error)
{
    *prepared = (spg_operator){.backend = spg_backend_for(SPG_BACKEND_NATIVE)};
    SPG_TRY(spg_matrix_to_dtype(matrix, dtype, &prepared->matrix, error));
    return prepared->backend->prepare(prepared, error);
}

void spg_operator_release(spg_operator *prepared)
{
    if (prepared->state)
        prepared->backend->release(prepared->state);
    spg_sparse_release(prepared->matrix);
    *prepared = (spg_operator){0};
}

spg_status spg_operator_step(const spg_operator *prepared, const spg_step *step, spg_error *error)
{
    const spg_dtype dtype = spg_sparse_dtype(prepared->matrix);
    if (!prepared->backend->supports(dtype, step->reduce))
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "the %s back end has no such product in %s",
                        spg_backend_name(prepared->backend->id), spg_dtype_name(dtype));
    return spg_tensor_numel(step->y) == 0 ? SPG_OK : prepared->backend->step(prepared, step, error);
}

spg_status spg_operator_empty(const spg_operator *prepared, int dims, const int64_t *shape,
                              spg_tensor **operand, spg_error *error)
{
    return spg_empty_in(prepared->backend->memory, spg_sparse_dtype(prepared->matrix), dims, shape,
                        operand, error);
}

/* A contiguous tensor where the device of `memory` can read it. */
static spg_status move_to(const spg_memory *memory, const spg_tensor *tensor, spg_tensor **moved,
                          spg_error *error)
{
    const spg_memory *origin = tensor->storage->memory;
    if (origin->device == memory->device) {
        *moved = spg_tensor_retain(tensor);
        return SPG_OK;
    }
    spg_tensor *copy;
    SPG_TRY(spg_empty_in(memory, tensor->dtype, tensor->geometry.dims, tensor->geometry.shape,
                         &copy, error));
    const spg_memory *mover = origin->device == SPG_DEVICE_CPU ? memory : origin;
    const spg_status status =
        mover->copy(spg_elements(copy), spg_elements(tensor), copy->storage->bytes, error);
    if (status == SPG_OK)
        *moved = spg_tensor_retain(copy);
    spg_tensor_release(copy);
    return status;
}

spg_status spg_operator_import(const spg_operator *prepared, const spg_tensor *host,
                               spg_tensor **operand, spg_error *error)
{
    spg_status status;
    spg_tensor *cast = NULL, *packed = NULL;
    if (!host) {
        *operand = NULL;
        return SPG_OK;
    }
    SPG_TRY_OR_CLEANUP(spg_to_dtype(host, spg_sparse_dtype(prepared->matrix), &cast, error));
    SPG_TRY_OR_CLEANUP(spg_contiguous(cast, &packed, error));
    status = move_to(prepared->backend->memory, packed, operand, error);
cleanup:
    spg_tensor_release(cast);
    spg_tensor_release(packed);
    return status;
}

spg_status spg_operator_export(const spg_tensor *operand, spg_tensor **host, spg_error *error)
{
    return move_to(&SPG_HOST_MEMORY, operand, host, error);
}
