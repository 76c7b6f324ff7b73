/* The operations of <spargo/formats.h>. */
#include "operation.h"

static spg_status sparse_unary(const argument *in, call *self)
{
    return self->function.sparse_unary(in[0].sparse, &self->out[0].sparse, &self->error);
}

static spg_status sparse_binary(const argument *in, call *self)
{
    return self->function.sparse_binary(in[0].sparse, in[1].sparse, &self->out[0].sparse,
                                        &self->error);
}

static spg_status mixed_to_sparse(const argument *in, call *self)
{
    return self->function.mixed_to_sparse(in[0].sparse, in[1].tensor, &self->out[0].sparse,
                                          &self->error);
}

static spg_status mixed_to_dense(const argument *in, call *self)
{
    return self->function.mixed_to_dense(in[0].sparse, in[1].tensor, &self->out[0].tensor,
                                         &self->error);
}

static spg_status map(const argument *in, call *self)
{
    return spg_sparse_map(in[0].sparse, self->function.unary, &self->out[0].sparse, &self->error);
}

/* The arguments "z?bb": the shape, whether to check, and whether the entries are coalesced. */
static spg_sparse_options options_from(const argument *in)
{
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    options.dims = in[0].shape.count;
    options.shape = in[0].shape.items;
    options.skip_checks = !in[1].flag;
    options.coalesced = in[2].flag;
    return options;
}

/* The arguments "iilld": the layout, the dense dims, the block's two sizes, and the index dtype. */
static spg_sparse_target target_from(const argument *in)
{
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(in[0].choice);
    target.dense_dims = in[1].dim;
    target.block[0] = in[2].integer;
    target.block[1] = in[3].integer;
    target.index_dtype = in[4].dtype;
    return target;
}

static spg_status coo(const argument *in, call *self)
{
    const spg_sparse_options options = options_from(&in[2]);
    return spg_sparse_coo(in[0].tensor, in[1].tensor, &options, &self->out[0].sparse, &self->error);
}

static spg_status compressed(const argument *in, call *self)
{
    const spg_sparse_options options = options_from(&in[4]);
    return spg_sparse_compressed(in[0].choice, in[1].tensor, in[2].tensor, in[3].tensor, &options,
                                 &self->out[0].sparse, &self->error);
}

static spg_status zeros(const argument *in, call *self)
{
    const spg_sparse_target target = target_from(&in[2]);
    return spg_sparse_zeros(in[0].dtype, in[1].shape.count, in[1].shape.items, &target,
                            &self->out[0].sparse, &self->error);
}

static spg_status from_dense(const argument *in, call *self)
{
    const spg_sparse_target target = target_from(&in[1]);
    return spg_sparse_from_dense(in[0].tensor, &target, &self->out[0].sparse, &self->error);
}

static spg_status convert(const argument *in, call *self)
{
    const spg_sparse_target target = target_from(&in[1]);
    return spg_sparse_convert(in[0].sparse, &target, &self->out[0].sparse, &self->error);
}

static spg_status to_dense(const argument *in, call *self)
{
    return spg_sparse_to_dense(in[0].sparse, &self->out[0].tensor, &self->error);
}

static spg_status to_dtype(const argument *in, call *self)
{
    return spg_sparse_to_dtype(in[0].sparse, in[1].dtype, &self->out[0].sparse, &self->error);
}

static spg_status to_device(const argument *in, call *self)
{
    return spg_sparse_to_device(in[0].sparse, in[1].choice, &self->out[0].sparse, &self->error);
}

static spg_status describe(const argument *in, call *self)
{
    self->out[0].integer = spg_sparse_layout(in[0].sparse);
    self->out[1].integer = spg_sparse_sparse_dim(in[0].sparse);
    self->out[2].integer = spg_sparse_dense_dim(in[0].sparse);
    self->out[3].integer = spg_sparse_nnz(in[0].sparse);
    self->out[4].integer = spg_sparse_nbytes(in[0].sparse);
    self->out[5].flag = spg_sparse_is_coalesced(in[0].sparse);
    return SPG_OK;
}

static spg_status arrays(const argument *in, call *self)
{
    const spg_tensor *offsets = spg_sparse_offsets(in[0].sparse);
    self->out[0].tensor = offsets ? spg_tensor_retain(offsets) : NULL;
    self->out[1].tensor = spg_tensor_retain(spg_sparse_indices(in[0].sparse));
    self->out[2].tensor = spg_tensor_retain(spg_sparse_values(in[0].sparse));
    return SPG_OK;
}

static spg_status transpose(const argument *in, call *self)
{
    return spg_sparse_transpose(in[0].sparse, in[1].dim, in[2].dim, &self->out[0].sparse,
                                &self->error);
}

static spg_status reshape(const argument *in, call *self)
{
    return spg_sparse_reshape(in[0].sparse, in[1].shape.count, in[1].shape.items,
                              &self->out[0].sparse, &self->error);
}

static spg_status index_select(const argument *in, call *self)
{
    return spg_sparse_index_select(in[0].sparse, in[1].dim, in[2].tensor, &self->out[0].sparse,
                                   &self->error);
}

static spg_status mask(const argument *in, call *self)
{
    return spg_sparse_mask(in[0].tensor, in[1].sparse, &self->out[0].sparse, &self->error);
}

static spg_status diagonal(const argument *in, call *self)
{
    return spg_sparse_diagonal(in[0].sparse, in[1].integer, &self->out[0].tensor, &self->error);
}

static spg_status with_diagonal(const argument *in, call *self)
{
    return spg_sparse_with_diagonal(in[0].sparse, in[1].integer, in[2].tensor, &self->out[0].sparse,
                                    &self->error);
}

static spg_status reduce(const argument *in, call *self)
{
    int dims[SPG_MAX_DIMS];
    return spg_sparse_reduce(in[0].sparse, in[1].choice, in[2].shape.count,
                             dims_from(in[2].shape, dims), in[3].flag, &self->out[0].sparse,
                             &self->error);
}

static spg_status softmax(const argument *in, call *self)
{
    return spg_sparse_softmax(in[0].sparse, in[1].dim, &self->out[0].sparse, &self->error);
}

static spg_status rmatmul(const argument *in, call *self)
{
    return spg_sparse_rmatmul(in[0].tensor, in[1].sparse, &self->out[0].tensor, &self->error);
}

static spg_status addmm(const argument *in, call *self)
{
    return spg_sparse_addmm(in[0].tensor, in[1].sparse, in[2].tensor, in[3].scalar, in[4].scalar,
                            &self->out[0].tensor, &self->error);
}

static spg_status sampled_addmm(const argument *in, call *self)
{
    return spg_sparse_sampled_addmm(in[0].sparse, in[1].tensor, in[2].tensor, in[3].scalar,
                                    in[4].scalar, &self->out[0].sparse, &self->error);
}

static spg_status matmul_reduce(const argument *in, call *self)
{
    return spg_sparse_matmul_reduce(in[0].sparse, in[1].tensor, in[2].choice, &self->out[0].tensor,
                                    &self->error);
}

static spg_status matmul_backward(const argument *in, call *self)
{
    return spg_sparse_matmul_backward(in[0].sparse, in[1].tensor, in[2].choice, in[3].tensor,
                                      in[4].flag ? &self->out[0].sparse : NULL,
                                      in[5].flag ? &self->out[1].tensor : NULL, &self->error);
}

static spg_status matmul_semiring(const argument *in, call *self)
{
    return spg_sparse_matmul_semiring(in[0].sparse, in[1].tensor, in[2].choice,
                                      &self->out[0].tensor, &self->error);
}

static spg_status matmul_top(const argument *in, call *self)
{
    return spg_sparse_matmul_top(in[0].sparse, in[1].sparse, in[2].integer, in[3].sparse,
                                 &self->out[0].sparse, &self->error);
}

static spg_status matmul_sparse(const argument *in, call *self)
{
    return spg_sparse_matmul_sparse(in[0].sparse, in[1].sparse, in[2].choice, &self->out[0].sparse,
                                    &self->error);
}

static spg_status set_backend(const argument *in, call *self)
{
    return spg_set_backend(in[0].choice, &self->error);
}

static spg_status get_backend(const argument *Py_UNUSED(in), call *self)
{
    self->out[0].integer = spg_get_backend();
    return SPG_OK;
}

static spg_status set_num_threads(const argument *in, call *Py_UNUSED(self))
{
    spg_set_num_threads(in[0].choice);
    return SPG_OK;
}

static spg_status get_num_threads(const argument *Py_UNUSED(in), call *self)
{
    self->out[0].integer = spg_get_num_threads();
    return SPG_OK;
}

// clang-format off
const operation SPARSE_OPERATIONS[] = {
    {"sparse_coo", "ttz?bb>s", .run = coo},
    {"sparse_compressed", "itttz?bb>s", .run = compressed},
    {"sparse_zeros", "dziilld>s", .run = zeros},
    {"sparse_with_values", "st>s", mixed_to_sparse, {.mixed_to_sparse = spg_sparse_with_values}},
    {"sparse_clone", "s>s", sparse_unary, {.sparse_unary = spg_sparse_clone}},
    {"sparse_coalesce", "s>s", sparse_unary, {.sparse_unary = spg_sparse_coalesce}},
    {"sparse_drop_zeros", "s>s", sparse_unary, {.sparse_unary = spg_sparse_drop_zeros}},
    {"sparse_from_dense", "tiilld>s", .run = from_dense},
    {"sparse_convert", "siilld>s", .run = convert},
    {"sparse_to_dense", "s>t", .run = to_dense},
    {"sparse_to_dtype", "sd>s", .run = to_dtype},
    {"sparse_to_device", "si>s", .run = to_device},
    {"sparse_describe", "s>lllllb", .run = describe},
    {"sparse_arrays", "s>ttt", .run = arrays},

    {"sparse_transpose", "sii>s", .run = transpose},
    {"sparse_reshape", "sz>s", .run = reshape},
    {"sparse_index_select", "sit>s", .run = index_select},
    {"sparse_mask", "ts>s", .run = mask},
    {"sparse_diagonal", "sl>t", .run = diagonal},
    {"sparse_with_diagonal", "slx>s", .run = with_diagonal},

    {"sparse_add", "ss>s", sparse_binary, {.sparse_binary = spg_sparse_add}},
    {"sparse_mul", "ss>s", sparse_binary, {.sparse_binary = spg_sparse_mul}},
    {"sparse_add_dense", "sx>t", mixed_to_dense, {.mixed_to_dense = spg_sparse_add_dense}},
    {"sparse_mul_dense", "sx>s", mixed_to_sparse, {.mixed_to_sparse = spg_sparse_mul_dense}},
    {"sparse_div_dense", "sx>s", mixed_to_sparse, {.mixed_to_sparse = spg_sparse_div_dense}},
    {"sparse_neg", "s>s", map, {.unary = spg_neg}},
    {"sparse_abs", "s>s", map, {.unary = spg_abs}},
    {"sparse_trunc", "s>s", map, {.unary = spg_trunc}},
    {"sparse_square", "s>s", map, {.unary = spg_square}},
    {"sparse_sqrt", "s>s", map, {.unary = spg_sqrt}},
    {"sparse_reduce", "sizb>s", .run = reduce},
    {"sparse_softmax", "si>s", .run = softmax},

    {"sparse_matmul", "st>t", mixed_to_dense, {.mixed_to_dense = spg_sparse_matmul}},
    {"sparse_rmatmul", "ts>t", .run = rmatmul},
    {"sparse_addmm", "tstkk>t", .run = addmm},
    {"sparse_sampled_addmm", "sttkk>s", .run = sampled_addmm},
    {"sparse_matmul_reduce", "sti>t", .run = matmul_reduce},
    {"sparse_matmul_backward", "stitbb>st", .run = matmul_backward},
    {"sparse_matmul_semiring", "sti>t", .run = matmul_semiring},
    {"sparse_matmul_top", "ssls?>s", .run = matmul_top},
    {"sparse_matmul_sparse", "ssi>s", .run = matmul_sparse},

    {"set_backend", "i>", .run = set_backend},
    {"get_backend", ">l", .run = get_backend},
    {"set_num_threads", "i>", .run = set_num_threads},
    {"get_num_threads", ">l", .run = get_num_threads},
    {0}};
// clang-format on
