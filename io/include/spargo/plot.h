/* Pictures. A path that ends in .svg gets an SVG, which appears whole or not at all, suits light
 * and dark pages, and stays below 150 kB whatever it shows. Any other extension is
 * SPG_ERROR_ARGUMENT. In names and titles, control characters become U+FFFD, and long ones are cut
 * short. */
#ifndef SPARGO_PLOT_H
#define SPARGO_PLOT_H

#include <spargo/graph.h>
#include <spargo/table.h>

SPG_BEGIN_DECLARATIONS

typedef struct spg_plot_options {
    size_t size;
    const char *title; /* of an SVG; NULL for a plain one */
    int64_t top;       /* the rows of a ranking, from 1; more than 100 are not drawn */
    bool stored_order; /* draw a reordered graph's pattern as it is stored, not in node order */
} spg_plot_options;

#define SPG_PLOT_OPTIONS_INIT                     \
    {                                             \
        sizeof(spg_plot_options), NULL, 20, false \
    }

/* The distribution of the degrees, and the sparsity pattern with a row for each source. The path
 * "-" draws them as UTF-8 text on standard output, within 80 columns. Linear time. */
SPG_API SPG_MUST_USE spg_status spg_plot_graph(const char *path, const spg_graph *graph,
                                               const spg_plot_options *options, spg_error *error);

/* The same for the stored entries of a matrix of any shape, layout and dtype. */
SPG_API SPG_MUST_USE spg_status spg_plot_matrix(const char *path, const spg_sparse *matrix,
                                                const spg_plot_options *options, spg_error *error);

/* A bar for each of the rows that are highest in the table's first column; ties stay in their
 * order. A bar that is negative or not finite is SPG_ERROR_INPUT. */
SPG_API SPG_MUST_USE spg_status spg_plot_ranking(const char *path, const spg_table *table,
                                                 const spg_plot_options *options, spg_error *error);

SPG_END_DECLARATIONS

#endif
