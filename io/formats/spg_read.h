/* Reading a .spg file. Nothing in it is trusted before it has been checked. */
#ifndef SPG_IO_FORMATS_SPG_READ_H
#define SPG_IO_FORMATS_SPG_READ_H

#include "core/error.h"
#include "io/bytes/input.h"
#include "io/formats/spg_format.h"

static inline bool spg_has_spg_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_FILE_MAGIC, strlen(SPG_FILE_MAGIC));
}

/* Verifies the header, and gives it in the layout of today's version. */
SPG_MUST_USE spg_status spg_read_spg_header(const spg_input *input, spg_file_header *header,
                                            spg_error *error);

/* The graph's arrays are the file's own bytes. Only a plain file can be `mapped`; any other is read
 * all the same. */
SPG_MUST_USE spg_status spg_read_spg(spg_input *input, bool mapped, spg_graph **result,
                                     spg_error *error);

/* An open file. Starts zeroed; release `bytes` whatever the outcome. */
typedef struct spg_stored {
    spg_file_header header;
    spg_storage *bytes;
    const void *contents[SPG_SECTION_COUNT];
} spg_stored;

/* Verifies the header and the list of checksums, but no other section. */
SPG_MUST_USE spg_status spg_stored_open(spg_input *input, bool mapped, spg_stored *file,
                                        spg_error *error);

/* A read-only vector over the file's own bytes. */
SPG_MUST_USE spg_status spg_stored_section(const spg_stored *file, spg_section_kind kind,
                                           spg_dtype dtype, spg_tensor **vector, spg_error *error);
SPG_MUST_USE spg_status spg_stored_names(const spg_stored *file, spg_names **names,
                                         spg_error *error);

static inline spg_status spg_damaged(const char *part, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the file is damaged, in its %s; copy it again, or convert its source again",
                    part);
}

#endif
