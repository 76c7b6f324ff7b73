/* The Matrix Market exchange format. */
#ifndef SPG_IO_FORMATS_MATRIX_MARKET_H
#define SPG_IO_FORMATS_MATRIX_MARKET_H

#include "io/formats/graph_file.h"
#include "io/text/rows.h"

typedef enum spg_market_field {
    SPG_MARKET_PATTERN,
    SPG_MARKET_INTEGER,
    SPG_MARKET_REAL,
    SPG_MARKET_COMPLEX
} spg_market_field;

typedef enum spg_market_symmetry {
    SPG_MARKET_GENERAL,
    SPG_MARKET_SYMMETRIC,
    SPG_MARKET_SKEW,
    SPG_MARKET_HERMITIAN
} spg_market_symmetry;

typedef struct spg_market_header {
    bool is_array, is_vector;
    spg_market_field field;
    spg_market_symmetry symmetry;
    int64_t rows, columns;
    int64_t entries; /* that the file lists */
    int64_t size_line;
    spg_cursor data;
} spg_market_header;

extern const spg_dialect SPG_MARKET_DIALECT;

SPG_MUST_USE spg_status spg_read_market_header(spg_input *input, spg_market_header *header,
                                               spg_error *error);

/* The listed entries, counted from 0; an array's runs have only values. `*dtype` gets int64,
 * float64 or complex128. With `graph`, real values are read as its weights; it may be NULL. */
SPG_MUST_USE spg_status spg_read_market_entries(spg_input *input, const spg_market_header *header,
                                                const spg_graph_file *graph, spg_edge_list *entries,
                                                spg_dtype *dtype, spg_error *error);

#endif
