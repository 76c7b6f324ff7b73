/* c = a b in plain loops, for per_type.inc. `c` is a tile: no wider than TILE_COLUMNS. */

static void TYPED(multiply)(const spg_matrix *a, const spg_matrix *b, const spg_matrix *c)
{
    TOTAL sums[TILE_COLUMNS];
    for (int64_t i = 0; i < c->rows; i++) {
        for (int64_t j = 0; j < c->columns; j++)
            sums[j] = 0;
        for (int64_t k = 0; k < a->columns; k++) {
            const TOTAL factor =
                ((const ELEMENT *)a->data)[i * a->row_stride + k * a->column_stride];
            const ELEMENT *row = (const ELEMENT *)b->data + k * b->row_stride;
            for (int64_t j = 0; j < c->columns; j++)
                sums[j] += factor * row[j * b->column_stride];
        }
        for (int64_t j = 0; j < c->columns; j++)
            ((ELEMENT *)c->data)[i * c->row_stride + j] = (ELEMENT)sums[j];
    }
}
