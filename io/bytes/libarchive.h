/* libarchive, opened on first use. */
#ifndef SPG_IO_BYTES_LIBARCHIVE_H
#define SPG_IO_BYTES_LIBARCHIVE_H

#include "core/base.h"

#include <archive.h>
#include <archive_entry.h>

#define SPG_ARCHIVE_FUNCTIONS(X)     \
    X(read_new)                      \
    X(read_support_filter_bzip2)     \
    X(filter_bytes)                  \
    X(read_support_filter_xz)        \
    X(read_support_filter_zstd)      \
    X(read_support_format_empty)     \
    X(read_support_format_raw)       \
    X(read_support_format_tar)       \
    X(read_support_format_zip)       \
    X(read_open)                     \
    X(read_next_header)              \
    X(read_data)                     \
    X(read_free)                     \
    X(write_new)                     \
    X(write_set_format_zip)          \
    X(write_set_bytes_in_last_block) \
    X(write_open)                    \
    X(write_header)                  \
    X(write_data)                    \
    X(write_close)                   \
    X(write_free)                    \
    X(entry_new)                     \
    X(entry_free)                    \
    X(entry_pathname)                \
    X(entry_filetype)                \
    X(entry_size)                    \
    X(entry_size_is_set)             \
    X(entry_set_pathname)            \
    X(entry_set_mode)                \
    X(entry_set_size)                \
    X(format)                        \
    X(error_string)

#define SPG_ARCHIVE_POINTER(name) __typeof__(archive_##name) *(name);

/* Its functions, less their prefix. They are set once `spg_load_libarchive` has succeeded. */
extern struct spg_archive_functions {
    SPG_ARCHIVE_FUNCTIONS(SPG_ARCHIVE_POINTER)
} spg_archive;

SPG_MUST_USE spg_status spg_load_libarchive(spg_error *error);

/* libarchive's latest error message. */
const char *spg_archive_message(struct archive *archive);

#endif
