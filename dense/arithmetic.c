/* The element-wise operations. Each is a row of DEFINITIONS, a loop in the kernels and a call. */
#include "core/error.h"
#include "dense/cast.h"
#include "dense/map.h"
#include "dense/promote.h"

typedef enum operation {
    NEG,
    ABS,
    SQUARE,
    SQRT,
    EXP,
    LOG,
    TRUNC,
    ADD,
    SUB,
    MUL,
    DIV,
    POW,
    CLAMP_MIN,
    CLAMP_MAX,
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    CLAMP,
    WHERE
} operation;

#define KERNELS "dense/arithmetic_kernels.inc"
#include "dense/per_type.inc"

static const spg_kernel UNARY[] = PER_TYPE(unary);
static const spg_kernel BINARY[] = PER_TYPE(binary);
static const spg_kernel COMPARISON[] = PER_TYPE(comparison);
static const spg_kernel TERNARY[] = PER_TYPE(ternary);

typedef struct definition {
    const char *name;
    const spg_kernel *kernels;
    spg_domain domain; /* of the promoted operands */
    spg_dtype floor;   /* what operands of a lower category become */
} definition;

static const definition DEFINITIONS[] = {
    [NEG] = {"neg", UNARY, SPG_NUMBERS, SPG_BOOL},
    [ABS] = {"abs", UNARY, SPG_NUMBERS, SPG_BOOL},
    [SQUARE] = {"square", UNARY, SPG_ANYTHING, SPG_INT64},
    [SQRT] = {"sqrt", UNARY, SPG_ANYTHING, SPG_FLOAT32},
    [EXP] = {"exp", UNARY, SPG_ANYTHING, SPG_FLOAT32},
    [LOG] = {"log", UNARY, SPG_ANYTHING, SPG_FLOAT32},
    [TRUNC] = {"trunc", UNARY, SPG_REALS, SPG_BOOL},
    [ADD] = {"add", BINARY, SPG_ANYTHING, SPG_BOOL},
    [SUB] = {"sub", BINARY, SPG_NUMBERS, SPG_BOOL},
    [MUL] = {"mul", BINARY, SPG_ANYTHING, SPG_BOOL},
    [DIV] = {"div", BINARY, SPG_ANYTHING, SPG_FLOAT32},
    [POW] = {"pow", BINARY, SPG_NUMBERS, SPG_BOOL},
    [CLAMP_MIN] = {"clamp", BINARY, SPG_REALS, SPG_BOOL},
    [CLAMP_MAX] = {"clamp", BINARY, SPG_REALS, SPG_BOOL},
    [EQ] = {"eq", COMPARISON, SPG_ANYTHING, SPG_BOOL},
    [NE] = {"ne", COMPARISON, SPG_ANYTHING, SPG_BOOL},
    [LT] = {"lt", COMPARISON, SPG_ORDERED, SPG_BOOL},
    [LE] = {"le", COMPARISON, SPG_ORDERED, SPG_BOOL},
    [GT] = {"gt", COMPARISON, SPG_ORDERED, SPG_BOOL},
    [GE] = {"ge", COMPARISON, SPG_ORDERED, SPG_BOOL},
    [CLAMP] = {"clamp", TERNARY, SPG_REALS, SPG_BOOL},
    [WHERE] = {"where", TERNARY, SPG_ANYTHING, SPG_BOOL},
};

typedef struct call {
    operation operation;
    int count;
    const spg_tensor *operands[SPG_MAX_INPUTS];
    const spg_tensor *condition; /* follows the operands, and is not promoted with them */
} call;

static bool compares(const call *request)
{
    return DEFINITIONS[request->operation].kernels == COMPARISON;
}

/* PyTorch's refusals that the promoted dtype does not show. */
static spg_status check_operands(const call *request, spg_dtype common, spg_error *error)
{
    const spg_tensor *a = request->operands[0], *b = request->operands[1];
    if (request->operation == SUB && (a->dtype == SPG_BOOL || b->dtype == SPG_BOOL))
        return spg_require_domain("sub", SPG_BOOL, SPG_NUMBERS, error);
    if (request->operation == POW && spg_dtype_is_exact(common) && b->is_number &&
        spg_load_element(b->dtype, spg_elements(b)).integer < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "an integer has no negative integer power; make either of them a float");
    return SPG_OK;
}

static spg_status find_common_dtype(const call *request, spg_dtype *common, spg_error *error)
{
    const definition *defined = &DEFINITIONS[request->operation];
    *common = spg_result_dtype(request->count, request->operands);
    SPG_TRY(spg_require_domain(defined->name, *common, defined->domain, error));
    if (spg_dtype_category(*common) < spg_dtype_category(defined->floor))
        *common = defined->floor;
    return check_operands(request, *common, error);
}

/* A kernel that works in more bits than the common dtype must still see the operands rounded to
 * that. But a lone factor keeps its range and precision beside 16-bit floats, as in PyTorch. */
static bool needs_rounding(const call *request, const spg_tensor *operand, spg_dtype common)
{
    const bool scales = request->operation == MUL || request->operation == DIV;
    if (scales && operand->geometry.dims == 0 && spg_dtype_is_floating_point(common))
        return false;
    return spg_working_dtype(common) != common;
}

/* Writes to `target` if there is one, and else makes `result`. */
static spg_status evaluate(const call *request, spg_dtype common, spg_tensor *target,
                           spg_tensor **result, spg_error *error)
{
    const spg_dtype working = spg_working_dtype(common);
    spg_status status = SPG_OK;
    spg_tensor *rounded[SPG_MAX_INPUTS] = {NULL};
    spg_map map = {.kernel = DEFINITIONS[request->operation].kernels[working],
                   .context = &request->operation,
                   .input_count = request->count,
                   .output_dtype = compares(request) ? SPG_BOOL : working};
    for (int i = 0; i < request->count; i++) {
        if (needs_rounding(request, request->operands[i], common))
            SPG_TRY_OR_CLEANUP(spg_to_dtype(request->operands[i], common, &rounded[i], error));
        map.inputs[i] = rounded[i] ? rounded[i] : request->operands[i];
        map.input_dtypes[i] = working;
    }
    if (request->condition) {
        map.inputs[map.input_count] = request->condition;
        map.input_dtypes[map.input_count++] = SPG_BOOL;
    }
    const spg_dtype dtype = compares(request)           ? SPG_BOOL
                            : request->operation == ABS ? spg_real_dtype(common)
                                                        : common;
    status = target ? spg_map_into(target, &map, error) : spg_map_new(&map, dtype, result, error);
cleanup:
    for (int i = 0; i < SPG_MAX_INPUTS; i++)
        spg_tensor_release(rounded[i]);
    return status;
}

static spg_status apply(call request, spg_tensor **result, spg_error *error)
{
    spg_dtype common;
    SPG_TRY(find_common_dtype(&request, &common, error));
    return evaluate(&request, common, NULL, result, error);
}

static spg_status unary(operation chosen, const spg_tensor *x, spg_tensor **result,
                        spg_error *error)
{
    return apply((call){chosen, 1, .operands = {x}}, result, error);
}

static spg_status binary(operation chosen, const spg_tensor *a, const spg_tensor *b,
                         spg_tensor **result, spg_error *error)
{
    return apply((call){chosen, 2, .operands = {a, b}}, result, error);
}

static spg_status binary_into(operation chosen, spg_tensor *target, const spg_tensor *a,
                              const spg_tensor *b, spg_error *error)
{
    const call request = {chosen, 2, .operands = {a, b}};
    spg_dtype common;
    SPG_TRY(find_common_dtype(&request, &common, error));
    if (spg_dtype_category(common) > spg_dtype_category(target->dtype))
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "%s gives %s here, which a target of %s cannot hold; make a new tensor instead",
            DEFINITIONS[chosen].name, spg_dtype_name(common), spg_dtype_name(target->dtype));
    if (common == target->dtype || common == spg_working_dtype(common))
        return evaluate(&request, common, target, NULL, error);
    /* The result must wrap or round in its own dtype before it is cast. */
    spg_tensor *values = NULL;
    SPG_TRY(evaluate(&request, common, NULL, &values, error));
    const spg_status status = spg_copy_into(target, values, error);
    spg_tensor_release(values);
    return status;
}

spg_status spg_add(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(ADD, a, b, result, error);
}

spg_status spg_sub(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(SUB, a, b, result, error);
}

spg_status spg_mul(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(MUL, a, b, result, error);
}

spg_status spg_div(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(DIV, a, b, result, error);
}

spg_status spg_pow(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(POW, a, b, result, error);
}

spg_status spg_eq(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(EQ, a, b, result, error);
}

spg_status spg_ne(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(NE, a, b, result, error);
}

spg_status spg_lt(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(LT, a, b, result, error);
}

spg_status spg_le(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(LE, a, b, result, error);
}

spg_status spg_gt(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(GT, a, b, result, error);
}

spg_status spg_ge(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    return binary(GE, a, b, result, error);
}

spg_status spg_add_into(spg_tensor *target, const spg_tensor *a, const spg_tensor *b,
                        spg_error *error)
{
    return binary_into(ADD, target, a, b, error);
}

spg_status spg_sub_into(spg_tensor *target, const spg_tensor *a, const spg_tensor *b,
                        spg_error *error)
{
    return binary_into(SUB, target, a, b, error);
}

spg_status spg_mul_into(spg_tensor *target, const spg_tensor *a, const spg_tensor *b,
                        spg_error *error)
{
    return binary_into(MUL, target, a, b, error);
}

spg_status spg_div_into(spg_tensor *target, const spg_tensor *a, const spg_tensor *b,
                        spg_error *error)
{
    return binary_into(DIV, target, a, b, error);
}

spg_status spg_pow_into(spg_tensor *target, const spg_tensor *a, const spg_tensor *b,
                        spg_error *error)
{
    return binary_into(POW, target, a, b, error);
}

spg_status spg_neg(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(NEG, tensor, result, error);
}

spg_status spg_abs(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(ABS, tensor, result, error);
}

spg_status spg_square(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(SQUARE, tensor, result, error);
}

spg_status spg_sqrt(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(SQRT, tensor, result, error);
}

spg_status spg_exp(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(EXP, tensor, result, error);
}

spg_status spg_log(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return unary(LOG, tensor, result, error);
}

spg_status spg_trunc(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    if (spg_dtype_category(tensor->dtype) == SPG_CATEGORY_INTEGER)
        return spg_clone(tensor, result, error);
    return unary(TRUNC, tensor, result, error);
}

spg_status spg_clamp(const spg_tensor *tensor, const spg_tensor *min, const spg_tensor *max,
                     spg_tensor **result, spg_error *error)
{
    if (!min && !max)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "clamp has no bound; give a min, a max or both");
    if (!min || !max)
        return binary(min ? CLAMP_MIN : CLAMP_MAX, tensor, min ? min : max, result, error);
    return apply((call){CLAMP, 3, .operands = {tensor, min, max}}, result, error);
}

spg_status spg_where(const spg_tensor *condition, const spg_tensor *a, const spg_tensor *b,
                     spg_tensor **result, spg_error *error)
{
    if (condition->dtype != SPG_BOOL)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "where needs a bool condition, not %s; compare it with zero",
                        spg_dtype_name(condition->dtype));
    return apply((call){WHERE, 2, {a, b}, condition}, result, error);
}
