/* A layer of a source that unpacks zstd, bz2 and xz, and gives one member of a zip or a tar. It
 * reads front to back, so pipes work. */
#ifndef SPG_IO_BYTES_ARCHIVE_H
#define SPG_IO_BYTES_ARCHIVE_H

#include "io/bytes/source.h"

/* Whether a file that starts with these bytes is libarchive's to open. */
bool spg_is_packed(spg_text start);

/* Whether a member can be the data, and is no read-me, metadata or SuiteSparse side file. */
bool spg_may_be_the_data(spg_text member, bool in_tar);

/* Replaces `*source`, from which `lead` has been read, with a layer that gives the member `wanted`.
 * With NULL, that is the one that may be the data; a second is an error, unless both are .npy. */
SPG_MUST_USE spg_status spg_open_archive(spg_source **source, spg_text lead, const char *wanted,
                                         spg_error *error);

/* Whether `source` is such a layer, over .npy files of which none was singled out. */
bool spg_is_bundle_of_arrays(const spg_source *source);

/* Moves a bundle on to its next array. */
SPG_MUST_USE spg_status spg_next_array(spg_source *source, bool *found, spg_error *error);

#endif
