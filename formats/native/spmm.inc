/* The SpMM kernel, written once. The includer defines:
 *
 *   KIND        the suffix of this copy's names, and of its `load` and `store` in cells.h
 *   CELL        the type in which X, Y and Z are stored
 *   REAL        float or double: the type of the sums, the weights and the diagonals
 *   LANES       how many a register holds; 1 for the scalar form, which serves narrow operands
 *   ARITHMETIC  the suffix of the type `lanes`, and of `multiply_add` and `larger`
 *
 * A tile is a stretch of an output row that stays in registers while all of the row's terms are
 * summed. Where the columns do not fill the last tile or register, that one steps back to overlap
 * its neighbour: the shared columns come out the same, so no masks and no remainder loops exist. */

#define NAME(name) SPG_JOIN(name, KIND)
#define OF_REALS(name) SPG_JOIN(name, ARITHMETIC)
#define LANES_T OF_REALS(lanes)

SPG_INLINE LANES_T NAME(splat)(REAL value)
{
    return value - (LANES_T){0};
}

/* The column of register r in a tile of `span` columns. */
SPG_INLINE int64_t NAME(place)(int r, int registers, int64_t span)
{
    return LANES > 1 && r == registers - 1 ? span - LANES : (int64_t)r * LANES;
}

SPG_INLINE void NAME(prefetch_tile)(const CELL *tile, int registers, int64_t span, bool straddles)
{
    for (size_t byte = 0; byte < registers * sizeof(CELL[LANES]); byte += SPG_CACHE_LINE)
        __builtin_prefetch((const char *)tile + byte);
    if (registers * LANES > 1 && straddles)
        __builtin_prefetch(tile + span - 1);
}

SPG_INLINE void NAME(accumulate_tile)(const spg_main_loop *from, int64_t begin, int64_t end,
                                      int64_t column, int64_t span, LANES_T *tile, int registers,
                                      enum fold fold)
{
    const CELL *source = (const CELL *)from->source + column;
    const REAL *values = from->values, *right = from->right;
    const bool wide = fold != PLAIN_SUM && from->wide;
    const REAL identity = fold == MAXIMUM && begin < end ? -INFINITY : 0;
    for (int r = 0; r < registers; r++)
        tile[r] = NAME(splat)(identity);

    for (int64_t entry = begin; entry < end; entry++) {
        if (from->lookahead) {
            const int64_t coming = spg_index_at(from->indices, wide, entry + from->lookahead);
            NAME(prefetch_tile)
            (source + coming * from->source_stride, registers, span,
             from->straddles || registers * sizeof(CELL[LANES]) % SPG_CACHE_LINE != 0);
            if (fold != PLAIN_SUM && right)
                __builtin_prefetch(right + coming);
        }
        const int64_t index = spg_index_at(from->indices, wide, entry);
        const CELL *term = source + index * from->source_stride;
        REAL weight = fold == MAXIMUM ? (REAL)from->sign : 1;
        if (fold != PLAIN_SUM && values)
            weight *= values[entry];
        const REAL scale = fold != PLAIN_SUM && right ? right[index] : 1;
        for (int r = 0; r < registers; r++) {
            const LANES_T lanes = scale * NAME(load)(term + NAME(place)(r, registers, span));
            tile[r] = fold == PLAIN_SUM ? tile[r] + lanes
                      : fold == SUM ? OF_REALS(multiply_add)(NAME(splat)(weight), lanes, tile[r])
                                    : OF_REALS(larger)(tile[r], weight * lanes);
        }
    }
}

SPG_INLINE void NAME(accumulate_in_blocks)(const spg_main_loop *from, int64_t begin, int64_t end,
                                           int64_t column, int64_t span, LANES_T *tile,
                                           int registers, enum fold fold)
{
    double totals[MOST_REGISTERS * LANES];
    REAL cells[MOST_REGISTERS * LANES];
    for (int c = 0; c < registers * LANES; c++)
        totals[c] = 0;
    for (; begin < end; begin += BLOCK_ENTRIES) {
        const int64_t block_end = spg_min_i64(end, begin + BLOCK_ENTRIES);
        NAME(accumulate_tile)(from, begin, block_end, column, span, tile, registers, fold);
        for (int r = 0; r < registers; r++) {
            const LANES_T lanes = tile[r];
            memcpy(cells + (int64_t)r * LANES, &lanes, sizeof lanes);
        }
#pragma GCC unroll 1 /* unrolled first, it would not become vector code */
        for (int c = 0; c < registers * LANES; c++)
            totals[c] += cells[c];
    }
#pragma GCC unroll 1
    for (int c = 0; c < registers * LANES; c++)
        cells[c] = (REAL)totals[c];
    for (int r = 0; r < registers; r++)
        tile[r] = OF_REALS(load)(cells + (int64_t)r * LANES);
}

/* tile += weight · (scale · row) */
SPG_INLINE void NAME(add_row)(LANES_T *tile, REAL weight, REAL scale, const CELL *row,
                              int registers, int64_t span)
{
    for (int r = 0; r < registers; r++)
        tile[r] = OF_REALS(multiply_add)(NAME(splat)(weight),
                                         scale * NAME(load)(row + NAME(place)(r, registers, span)),
                                         tile[r]);
}

SPG_INLINE REAL NAME(diagonal)(const void *entries, int64_t row)
{
    return entries ? ((const REAL *)entries)[row] : 1;
}

SPG_INLINE void NAME(apply_epilogue)(const spg_epilogue *to, int64_t row, int64_t column,
                                     int64_t span, LANES_T *tile, int registers)
{
    const REAL loop = to->loops ? NAME(diagonal)(to->loops, row) : 0;
    if (loop != 0)
        NAME(add_row)
    (tile, loop, NAME(diagonal)(to->right, row), (const CELL *)to->x + row * to->x_stride + column,
     registers, span);
    if (to->counted_offsets) {
        const int64_t terms = spg_index_at(to->counted_offsets, to->counted_wide, row + 1) -
                              spg_index_at(to->counted_offsets, to->counted_wide, row);
        for (int r = 0; r < registers; r++)
            tile[r] /= (REAL)spg_max_i64(terms, 1);
    }
    const REAL post = NAME(diagonal)(to->post, row);
    const REAL scale = (REAL)to->scale * NAME(diagonal)(to->left, row) * post;
    for (int r = 0; r < registers; r++) /* adding zero turns -0 into 0 */
        tile[r] = OF_REALS(multiply_add)(NAME(splat)(scale), tile[r], NAME(splat)(0));
    if (to->z)
        NAME(add_row)
    (tile, (REAL)to->z_scale * post, 1, (const CELL *)to->z + row * to->z_stride + column,
     registers, span);

    for (int r = 0; r < registers; r++) {
        const int64_t cell = row * to->y_stride + column + NAME(place)(r, registers, span);
        if (sizeof(CELL) == 2 && to->keeps_sums)
            OF_REALS(store)((REAL *)to->y + cell, tile[r], false);
        else
            NAME(store)((CELL *)to->y + cell, tile[r], to->streaming);
    }
}

SPG_INLINE void NAME(spmm_rows)(const spg_main_loop *from, const spg_epilogue *to, int registers,
                                enum fold fold, bool in_blocks)
{
    const bool wide = fold != PLAIN_SUM && from->wide;
    const int64_t span =
        LANES > 1 ? spg_min_i64((int64_t)registers * LANES, from->columns) : registers;
    /* Several tiles share the registers evenly, so each has more than half. */
    const int64_t last_column =
        LANES > 1 && 2 * registers > MOST_REGISTERS ? from->columns - span : 0;
    for (int64_t i = 0; i < from->rows; i++) {
        const int64_t begin = spg_index_at(from->offsets, wide, i);
        const int64_t end = spg_index_at(from->offsets, wide, i + 1);
        prefetch_entries(from, begin, end, wide, fold == PLAIN_SUM ? 0 : sizeof(REAL));
        for (int64_t column = 0;; column = spg_min_i64(column + span, last_column)) {
            LANES_T tile[MOST_REGISTERS];
            if (in_blocks)
                NAME(accumulate_in_blocks)(from, begin, end, column, span, tile, registers, fold);
            else
                NAME(accumulate_tile)(from, begin, end, column, span, tile, registers, fold);
            NAME(apply_epilogue)(to, to->first_row + i, column, span, tile, registers);
            if (column == last_column)
                break;
        }
    }
}

/* On short rows, the instructions for each row bound the time. Setting the absent
 * operands to constants removes their tests from this inlined copy. */
SPG_INLINE void NAME(spmm_plain_hop)(spg_main_loop from, spg_epilogue to, int registers)
{
    from.wide = false;
    from.values = to.counted_offsets = to.z = NULL;
    if (from.right) {
        NAME(spmm_rows)(&from, &to, registers, SUM, false);
    } else {
        to.right = NULL;
        NAME(spmm_rows)(&from, &to, registers, PLAIN_SUM, false);
    }
}

SPG_INLINE void NAME(spmm_by_fold)(const spg_main_loop *from, const spg_epilogue *to, int registers,
                                   bool in_blocks)
{
    if (LANES == 1 && registers * sizeof(REAL) >= VECTOR_BYTES)
        return; /* the vector form takes these */
    if (!in_blocks && from->maximum)
        NAME(spmm_rows)(from, to, registers, MAXIMUM, false);
    else if (!in_blocks && LANES > 1 && is_plain_hop(from, to))
        NAME(spmm_plain_hop)(*from, *to, registers);
    else if (from->values || from->right || from->wide)
        NAME(spmm_rows)(from, to, registers, SUM, in_blocks);
    else
        NAME(spmm_rows)(from, to, registers, PLAIN_SUM, in_blocks);
}

SPG_INLINE void NAME(spmm_by_registers)(const spg_main_loop *main_loop,
                                        const spg_epilogue *epilogue, int64_t first, int64_t end,
                                        int64_t registers, bool in_blocks)
{
    /* Copies, so that the compiler knows that no store changes them. */
    spg_main_loop from = *main_loop;
    spg_epilogue to = *epilogue;
    from.offsets = (const char *)from.offsets + first * spg_index_size(from.wide);
    from.rows = end - first;
    to.first_row += first;
    switch (registers) {
        // clang-format off
    case 1: NAME(spmm_by_fold)(&from, &to, 1, in_blocks); break;
    case 2: NAME(spmm_by_fold)(&from, &to, 2, in_blocks); break;
    case 3: NAME(spmm_by_fold)(&from, &to, 3, in_blocks); break;
    case 4: NAME(spmm_by_fold)(&from, &to, 4, in_blocks); break;
    case 5: NAME(spmm_by_fold)(&from, &to, 5, in_blocks); break;
    case 6: NAME(spmm_by_fold)(&from, &to, 6, in_blocks); break;
    case 7: NAME(spmm_by_fold)(&from, &to, 7, in_blocks); break;
    default: NAME(spmm_by_fold)(&from, &to, MOST_REGISTERS, in_blocks); break;
        // clang-format on
    }
}

/* These two are kept apart, so that the loop over short rows holds no code or test for long ones.
 */

static __attribute__((noinline, hot)) void NAME(spmm_short_rows)(const spg_main_loop *from,
                                                                 const spg_epilogue *to,
                                                                 int64_t first, int64_t end,
                                                                 int64_t registers)
{
    NAME(spmm_by_registers)(from, to, first, end, registers, false);
}

static __attribute__((noinline, hot)) void NAME(spmm_long_rows)(const spg_main_loop *from,
                                                                const spg_epilogue *to,
                                                                int64_t first, int64_t end,
                                                                int64_t registers)
{
    NAME(spmm_by_registers)(from, to, first, end, registers, true);
}

static void NAME(spmm)(const spg_main_loop *from, const spg_epilogue *to)
{
    const bool may_block = sizeof(REAL) == 4 && !from->maximum;
    const int64_t row_registers = spg_ceil_div(from->columns, LANES);
    const int64_t registers =
        spg_ceil_div(row_registers, spg_ceil_div(row_registers, MOST_REGISTERS));
    for (int64_t first = 0, end; first < from->rows; first = end) {
        const int64_t first_long = may_block ? next_long_row(from, first) : from->rows;
        end = first_long;
        while (may_block && end < from->rows && is_long_row(from, end))
            end++;
        if (first < first_long)
            NAME(spmm_short_rows)(from, to, first, first_long, registers);
        if (first_long < end)
            NAME(spmm_long_rows)(from, to, first_long, end, registers);
    }
    if (to->streaming)
        end_streaming();
}

#undef NAME
#undef OF_REALS
#undef LANES_T
#undef CELL
#undef ARITHMETIC
#undef REAL
#undef LANES
#undef KIND
