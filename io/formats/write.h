/* The writers of each format, and the frame that they all run in. */
#ifndef SPG_IO_FORMATS_WRITE_H
#define SPG_IO_FORMATS_WRITE_H

#include "formats/tensor/sparse.h"
#include "io/formats/spg_format.h"
#include "io/text/lines.h"

#include <spargo/write.h>

/* A file, and the list of node names beside it. Starts zeroed. */
typedef struct spg_file_pair {
    spg_output file;
    bool numbered;           /* the format has no room for names */
    const spg_names *listed; /* borrowed until the commit; NULL where no list is needed */
    int64_t checksum;
} spg_file_pair;

/* For an open file in a format that numbers nodes from `first`: plans a list where `nodes` differ
 * from that, and sets the file's mark. With NULL `nodes` there is no list. */
SPG_MUST_USE spg_status spg_number_rows(spg_file_pair *pair, const spg_names *nodes, int64_t first,
                                        spg_error *error);

/* Opens the file, and does that. Close the pair whatever the outcome. */
SPG_MUST_USE spg_status spg_open_numbered(const char *path, const spg_names *nodes, int64_t first,
                                          spg_file_pair *pair, spg_error *error);

/* Writes the list, or removes one that an older file left, and commits all as one set. */
SPG_MUST_USE spg_status spg_commit_pair(spg_file_pair *pair, spg_error *error);
void spg_close_pair(spg_file_pair *pair);

/* The caller's options over the defaults. */
SPG_MUST_USE spg_status spg_write_options_read(const spg_write_options *given,
                                               spg_write_options *options, spg_error *error);

/* The style of names in a delimited file. */
spg_name_style spg_style_for(const char *path, const spg_write_options *options);

static inline bool spg_has_extension(const char *path, const char *extension)
{
    return spg_text_ends_with(spg_text_of(path), extension);
}

typedef struct spg_npy_header {
    size_t length;
    char bytes[256 + 24 * SPG_MAX_DIMS];
} spg_npy_header;

/* `code` is NumPy's for the elements, such as "f4". The padding ends with `mark`, and has room
 * for one even where that is "". */
spg_npy_header spg_make_npy_header(const char *code, int dims, const int64_t *shape,
                                   const char *mark);

/* Contiguous, and in a dtype that NumPy has. */
SPG_MUST_USE spg_status spg_as_numpy_holds_it(const spg_tensor *array, spg_tensor **plain,
                                              spg_error *error);

SPG_MUST_USE spg_status spg_write_npz(spg_output *output, const spg_sparse *matrix,
                                      spg_error *error);
SPG_MUST_USE spg_status spg_write_spg(spg_output *output, const spg_graph *graph, spg_error *error);

/* Given the sizes of the sections before the checksums, sets that of those and every offset. */
void spg_place_sections(spg_file_header *header);

/* Completes a header, given the checksum of each chunk. */
void spg_seal_header(spg_file_header *header, const uint64_t *checksums);

SPG_MUST_USE spg_status spg_write_npy(spg_output *output, const spg_tensor *array,
                                      spg_error *error);
SPG_MUST_USE spg_status spg_write_market_array(spg_output *output, const spg_tensor *array,
                                               spg_error *error);

/* A plain CSR or CSC matrix; of a `symmetric` one, only the lower triangle. */
SPG_MUST_USE spg_status spg_write_market_coordinates(spg_output *output, const spg_sparse *matrix,
                                                     bool symmetric, spg_error *error);

#endif
