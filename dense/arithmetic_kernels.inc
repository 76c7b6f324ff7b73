/* The element-wise kernels, for per_type.inc. An operation is missing only for the types that its
 * definition keeps from it. */

#if INEXACT
static ELEMENT TYPED(power)(ELEMENT base, ELEMENT exponent)
{
    return exponent == 0 ? 1 : exponent == 2 ? base * base : pow(base, exponent);
}

static ELEMENT TYPED(magnitude)(ELEMENT x)
{
    return fabs(x);
}
#else
static ELEMENT TYPED(power)(ELEMENT base, ELEMENT exponent)
{
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    RING product = 1;
    for (RING square = base, bits = exponent; bits > 0; bits >>= 1, square *= square)
        if (bits & 1)
            product *= square;
    return (ELEMENT)product;
}

static ELEMENT TYPED(magnitude)(ELEMENT x)
{
    return x < 0 ? (ELEMENT)(0 - (RING)x) : x;
}
#endif

#if ORDERED
static ELEMENT TYPED(at_least)(ELEMENT x, ELEMENT bound)
{
    return x < bound || IS_NAN(bound) ? bound : x;
}

static ELEMENT TYPED(at_most)(ELEMENT x, ELEMENT bound)
{
    return x > bound || IS_NAN(bound) ? bound : x;
}
#endif

static void TYPED(unary)(const spg_map_block *block, const void *context)
{
    const int64_t count = block->count;
    const ELEMENT *x = block->inputs[0];
    ELEMENT *out = block->output;
    switch (*(const operation *)context) {
    case NEG:
        for (int64_t i = 0; i < count; i++)
            out[i] = (ELEMENT)(-(RING)x[i]);
        break;
    case ABS:
        for (int64_t i = 0; i < count; i++)
            out[i] = TYPED(magnitude)(x[i]);
        break;
    case SQUARE:
        for (int64_t i = 0; i < count; i++)
            out[i] = (ELEMENT)((RING)x[i] * x[i]);
        break;
#if INEXACT
    case SQRT:
        for (int64_t i = 0; i < count; i++)
            out[i] = sqrt(x[i]);
        break;
    case EXP:
        for (int64_t i = 0; i < count; i++)
            out[i] = exp(x[i]);
        break;
    case LOG:
        for (int64_t i = 0; i < count; i++)
            out[i] = log(x[i]);
        break;
#endif
#if INEXACT && ORDERED
    case TRUNC:
        for (int64_t i = 0; i < count; i++)
            out[i] = trunc(x[i]);
        break;
#endif
    default:
        break;
    }
}

static void TYPED(binary)(const spg_map_block *block, const void *context)
{
    const int64_t count = block->count;
    const ELEMENT *a = block->inputs[0], *b = block->inputs[1];
    ELEMENT *out = block->output;
    switch (*(const operation *)context) {
    case ADD:
        for (int64_t i = 0; i < count; i++)
            out[i] = (ELEMENT)((RING)a[i] + b[i]);
        break;
    case SUB:
        for (int64_t i = 0; i < count; i++)
            out[i] = (ELEMENT)((RING)a[i] - b[i]);
        break;
    case MUL:
        for (int64_t i = 0; i < count; i++)
            out[i] = (ELEMENT)((RING)a[i] * b[i]);
        break;
    case POW:
        for (int64_t i = 0; i < count; i++)
            out[i] = TYPED(power)(a[i], b[i]);
        break;
#if INEXACT
    case DIV:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] / b[i];
        break;
#endif
#if ORDERED
    case CLAMP_MIN:
        for (int64_t i = 0; i < count; i++)
            out[i] = TYPED(at_least)(a[i], b[i]);
        break;
    case CLAMP_MAX:
        for (int64_t i = 0; i < count; i++)
            out[i] = TYPED(at_most)(a[i], b[i]);
        break;
#endif
    default:
        break;
    }
}

static void TYPED(comparison)(const spg_map_block *block, const void *context)
{
    const int64_t count = block->count;
    const ELEMENT *a = block->inputs[0], *b = block->inputs[1];
    bool *out = block->output;
    switch (*(const operation *)context) {
    case EQ:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] == b[i];
        break;
    case NE:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] != b[i];
        break;
#if ORDERED
    case LT:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] < b[i];
        break;
    case LE:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] <= b[i];
        break;
    case GT:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] > b[i];
        break;
    case GE:
        for (int64_t i = 0; i < count; i++)
            out[i] = a[i] >= b[i];
        break;
#endif
    default:
        break;
    }
}

static void TYPED(ternary)(const spg_map_block *block, const void *context)
{
    const int64_t count = block->count;
    const ELEMENT *a = block->inputs[0], *b = block->inputs[1];
    ELEMENT *out = block->output;
    switch (*(const operation *)context) {
    case WHERE:
        for (int64_t i = 0; i < count; i++)
            out[i] = ((const uint8_t *)block->inputs[2])[i] ? a[i] : b[i];
        break;
#if ORDERED
    case CLAMP:
        for (int64_t i = 0; i < count; i++)
            out[i] =
                TYPED(at_most)(TYPED(at_least)(a[i], b[i]), ((const ELEMENT *)block->inputs[2])[i]);
        break;
#endif
    default:
        break;
    }
}
