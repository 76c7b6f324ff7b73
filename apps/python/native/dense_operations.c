/* The operations of <spargo/dense.h>. */
#include "operation.h"

static spg_status unary(const argument *in, call *self)
{
    return self->function.unary(in[0].tensor, &self->out[0].tensor, &self->error);
}

static spg_status binary(const argument *in, call *self)
{
    return self->function.binary(in[0].tensor, in[1].tensor, &self->out[0].tensor, &self->error);
}

static spg_status ternary(const argument *in, call *self)
{
    return self->function.ternary(in[0].tensor, in[1].tensor, in[2].tensor, &self->out[0].tensor,
                                  &self->error);
}

static spg_status binary_into(const argument *in, call *self)
{
    return self->function.binary_into(in[0].target, in[0].tensor, in[1].tensor, &self->error);
}

static spg_status along(const argument *in, call *self)
{
    return self->function.along(in[0].tensor, in[1].dim, &self->out[0].tensor, &self->error);
}

static spg_status between(const argument *in, call *self)
{
    return self->function.between(in[0].tensor, in[1].dim, in[2].dim, &self->out[0].tensor,
                                  &self->error);
}

static spg_status shaping(const argument *in, call *self)
{
    return self->function.shaping(in[0].tensor, in[1].shape.count, in[1].shape.items,
                                  &self->out[0].tensor, &self->error);
}

static spg_status joining(const argument *in, call *self)
{
    return self->function.joining(in[0].tensors.items, in[0].tensors.count, in[1].dim,
                                  &self->out[0].tensor, &self->error);
}

static spg_status reducing(const argument *in, call *self)
{
    return self->function.reducing(in[0].tensor, in[1].dim, in[2].flag, &self->out[0].tensor,
                                   &self->error);
}

static spg_status measuring(const argument *in, call *self)
{
    return self->function.measuring(in[0].tensor, in[1].dim, in[2].flag, in[3].real,
                                    &self->out[0].tensor, &self->error);
}

static spg_status choosing(const argument *in, call *self)
{
    return self->function.choosing(in[0].tensor, in[1].dim, in[2].flag, &self->out[0].tensor,
                                   &self->out[1].tensor, &self->error);
}

static spg_status picking(const argument *in, call *self)
{
    return self->function.picking(in[0].tensor, in[1].dim, in[2].tensor, &self->out[0].tensor,
                                  &self->error);
}

static spg_status placing(const argument *in, call *self)
{
    return self->function.placing(in[0].target, in[1].dim, in[2].tensor, in[3].tensor,
                                  &self->error);
}

static spg_status making(const argument *in, call *self)
{
    return self->function.making(in[0].dtype, in[1].shape.count, in[1].shape.items,
                                 &self->out[0].tensor, &self->error);
}

static spg_status drawing(const argument *in, call *self)
{
    return self->function.drawing(in[0].dtype, in[1].shape.count, in[1].shape.items, in[2].integer,
                                  &self->out[0].tensor, &self->error);
}

static spg_status full(const argument *in, call *self)
{
    return spg_full(in[0].dtype, in[1].shape.count, in[1].shape.items, in[2].scalar,
                    &self->out[0].tensor, &self->error);
}

static spg_status eye(const argument *in, call *self)
{
    return spg_eye(in[0].dtype, in[1].integer, in[2].integer, &self->out[0].tensor, &self->error);
}

static spg_status arange(const argument *in, call *self)
{
    return spg_arange(in[0].dtype, in[1].scalar, in[2].scalar, in[3].scalar, &self->out[0].tensor,
                      &self->error);
}

static spg_status linspace(const argument *in, call *self)
{
    return spg_linspace(in[0].dtype, in[1].scalar, in[2].scalar, in[3].integer,
                        &self->out[0].tensor, &self->error);
}

static spg_status logspace(const argument *in, call *self)
{
    return spg_logspace(in[0].dtype, in[1].scalar, in[2].scalar, in[3].integer, in[4].real,
                        &self->out[0].tensor, &self->error);
}

static spg_status normal(const argument *in, call *self)
{
    return spg_normal(in[0].dtype, in[1].shape.count, in[1].shape.items, in[2].real, in[3].real,
                      in[4].integer, &self->out[0].tensor, &self->error);
}

static spg_status normal_from(const argument *in, call *self)
{
    return spg_normal_from(in[0].tensor, in[1].tensor, in[2].integer, &self->out[0].tensor,
                           &self->error);
}

static spg_status randint(const argument *in, call *self)
{
    return spg_randint(in[0].dtype, in[1].shape.count, in[1].shape.items, in[2].integer,
                       in[3].integer, in[4].integer, &self->out[0].tensor, &self->error);
}

static spg_status randperm(const argument *in, call *self)
{
    return spg_randperm(in[0].dtype, in[1].integer, in[2].integer, &self->out[0].tensor,
                        &self->error);
}

static spg_status permute(const argument *in, call *self)
{
    int order[SPG_MAX_DIMS];
    return spg_permute(in[0].tensor, in[1].shape.count, dims_from(in[1].shape, order),
                       &self->out[0].tensor, &self->error);
}

static spg_status select_one(const argument *in, call *self)
{
    return spg_select(in[0].tensor, in[1].dim, in[2].integer, &self->out[0].tensor, &self->error);
}

static spg_status diagonal(const argument *in, call *self)
{
    return spg_diagonal(in[0].tensor, in[1].integer, &self->out[0].tensor, &self->error);
}

static spg_status slice(const argument *in, call *self)
{
    return spg_slice(in[0].tensor, in[1].dim, in[2].integer, in[3].integer, in[4].integer,
                     &self->out[0].tensor, &self->error);
}

static spg_status to_dtype(const argument *in, call *self)
{
    return spg_to_dtype(in[0].tensor, in[1].dtype, &self->out[0].tensor, &self->error);
}

static spg_status to_device(const argument *in, call *self)
{
    return spg_tensor_to_device(in[0].tensor, in[1].choice, &self->out[0].tensor, &self->error);
}

static spg_status copy_into(const argument *in, call *self)
{
    return spg_copy_into(in[0].target, in[1].tensor, &self->error);
}

static spg_status fill_into(const argument *in, call *self)
{
    return spg_fill_into(in[0].target, in[1].scalar, &self->error);
}

static spg_status scatter_reduce_into(const argument *in, call *self)
{
    return spg_scatter_reduce_into(in[0].target, in[1].dim, in[2].tensor, in[3].tensor,
                                   in[4].choice, in[5].flag, &self->error);
}

static spg_status one_hot(const argument *in, call *self)
{
    return spg_one_hot(in[0].tensor, in[1].integer, &self->out[0].tensor, &self->error);
}

static spg_status topk(const argument *in, call *self)
{
    return spg_topk(in[0].tensor, in[1].integer, in[2].dim, in[3].flag, &self->out[0].tensor,
                    &self->out[1].tensor, &self->error);
}

static spg_status whole_median(const argument *in, call *self)
{
    return spg_median(in[0].tensor, SPG_ALL_DIMS, false, &self->out[0].tensor, NULL, &self->error);
}

static spg_status addmm(const argument *in, call *self)
{
    return spg_addmm(in[0].tensor, in[1].tensor, in[2].tensor, in[3].scalar, in[4].scalar,
                     &self->out[0].tensor, &self->error);
}

static spg_status item(const argument *in, call *self)
{
    return spg_item(in[0].tensor, &self->out[0].scalar, &self->error);
}

static spg_status is_contiguous(const argument *in, call *self)
{
    self->out[0].flag = spg_tensor_is_contiguous(in[0].tensor);
    return SPG_OK;
}

static spg_status is_read_only(const argument *in, call *self)
{
    self->out[0].flag = spg_tensor_is_read_only(in[0].tensor);
    return SPG_OK;
}

// clang-format off
const operation DENSE_OPERATIONS[] = {
    {"empty", "dz>t", making, {.making = spg_empty}},
    {"zeros", "dz>t", making, {.making = spg_zeros}},
    {"ones", "dz>t", making, {.making = spg_ones}},
    {"rand", "dzl>t", drawing, {.drawing = spg_rand}},
    {"randn", "dzl>t", drawing, {.drawing = spg_randn}},
    {"full", "dzk>t", .run = full},
    {"eye", "dll>t", .run = eye},
    {"arange", "dkkk>t", .run = arange},
    {"linspace", "dkkl>t", .run = linspace},
    {"logspace", "dkklr>t", .run = logspace},
    {"normal", "dzrrl>t", .run = normal},
    {"normal_from", "xxl>t", .run = normal_from},
    {"randint", "dzlll>t", .run = randint},
    {"randperm", "dll>t", .run = randperm},

    {"view", "tz>t", shaping, {.shaping = spg_view}},
    {"reshape", "tz>t", shaping, {.shaping = spg_reshape}},
    {"expand", "tz>t", shaping, {.shaping = spg_expand}},
    {"flatten", "tii>t", between, {.between = spg_flatten}},
    {"transpose", "tii>t", between, {.between = spg_transpose}},
    {"squeeze", "tD>t", along, {.along = spg_squeeze}},
    {"unsqueeze", "ti>t", along, {.along = spg_unsqueeze}},
    {"permute", "tz>t", .run = permute},
    {"diagonal", "tl>t", .run = diagonal},
    {"select", "til>t", .run = select_one},
    {"slice", "tilll>t", .run = slice},

    {"ravel", "t>t", unary, {.unary = spg_ravel}},
    {"clone", "t>t", unary, {.unary = spg_clone}},
    {"contiguous", "t>t", unary, {.unary = spg_contiguous}},
    {"cat", "Li>t", joining, {.joining = spg_cat}},
    {"stack", "Li>t", joining, {.joining = spg_stack}},
    {"to_dtype", "td>t", .run = to_dtype},
    {"to_device", "ti>t", .run = to_device},
    {"copy_into", "tx>", .run = copy_into},
    {"fill_into", "tk>", .run = fill_into},

    {"gather", "tit>t", picking, {.picking = spg_gather}},
    {"index_select", "tit>t", picking, {.picking = spg_index_select}},
    {"scatter_into", "titx>", placing, {.placing = spg_scatter_into}},
    {"scatter_add_into", "titx>", placing, {.placing = spg_scatter_add_into}},
    {"index_add_into", "titt>", placing, {.placing = spg_index_add_into}},
    {"scatter_reduce_into", "tittib>", .run = scatter_reduce_into},
    {"one_hot", "tl>t", .run = one_hot},
    {"nonzero", "t>t", unary, {.unary = spg_nonzero}},
    {"sort", "tib>tt", choosing, {.choosing = spg_sort}},
    {"argsort", "tib>t", reducing, {.reducing = spg_argsort}},
    {"topk", "tlib>tt", .run = topk},

    {"add", "xx>t", binary, {.binary = spg_add}},
    {"sub", "xx>t", binary, {.binary = spg_sub}},
    {"mul", "xx>t", binary, {.binary = spg_mul}},
    {"div", "xx>t", binary, {.binary = spg_div}},
    {"pow", "xx>t", binary, {.binary = spg_pow}},
    {"eq", "xx>t", binary, {.binary = spg_eq}},
    {"ne", "xx>t", binary, {.binary = spg_ne}},
    {"lt", "xx>t", binary, {.binary = spg_lt}},
    {"le", "xx>t", binary, {.binary = spg_le}},
    {"gt", "xx>t", binary, {.binary = spg_gt}},
    {"ge", "xx>t", binary, {.binary = spg_ge}},
    {"add_into", "tx>", binary_into, {.binary_into = spg_add_into}},
    {"sub_into", "tx>", binary_into, {.binary_into = spg_sub_into}},
    {"mul_into", "tx>", binary_into, {.binary_into = spg_mul_into}},
    {"div_into", "tx>", binary_into, {.binary_into = spg_div_into}},
    {"pow_into", "tx>", binary_into, {.binary_into = spg_pow_into}},
    {"neg", "t>t", unary, {.unary = spg_neg}},
    {"abs", "t>t", unary, {.unary = spg_abs}},
    {"trunc", "t>t", unary, {.unary = spg_trunc}},
    {"square", "t>t", unary, {.unary = spg_square}},
    {"sqrt", "t>t", unary, {.unary = spg_sqrt}},
    {"exp", "t>t", unary, {.unary = spg_exp}},
    {"log", "t>t", unary, {.unary = spg_log}},
    {"clamp", "tx?x?>t", ternary, {.ternary = spg_clamp}},
    {"where", "txx>t", ternary, {.ternary = spg_where}},
    {"softmax", "ti>t", along, {.along = spg_softmax}},

    {"sum", "tDb>t", reducing, {.reducing = spg_sum}},
    {"prod", "tDb>t", reducing, {.reducing = spg_prod}},
    {"mean", "tDb>t", reducing, {.reducing = spg_mean}},
    {"argmax", "tDb>t", reducing, {.reducing = spg_argmax}},
    {"argmin", "tDb>t", reducing, {.reducing = spg_argmin}},
    {"var", "tDbr>t", measuring, {.measuring = spg_var}},
    {"std", "tDbr>t", measuring, {.measuring = spg_std}},
    {"norm", "tDbr>t", measuring, {.measuring = spg_norm}},
    {"max", "tDb>tt", choosing, {.choosing = spg_max}},
    {"min", "tDb>tt", choosing, {.choosing = spg_min}},
    {"median", "tDb>tt", choosing, {.choosing = spg_median}},
    {"whole_median", "t>t", .run = whole_median},
    {"mm", "tt>t", binary, {.binary = spg_mm}},
    {"mv", "tt>t", binary, {.binary = spg_mv}},
    {"dot", "tt>t", binary, {.binary = spg_dot}},
    {"matmul", "tt>t", binary, {.binary = spg_matmul}},
    {"addmm", "tttkk>t", .run = addmm},

    {"item", "t>k", .run = item},
    {"is_contiguous", "t>b", .run = is_contiguous},
    {"is_read_only", "t>b", .run = is_read_only},
    {0}};
// clang-format on
