/* Files that are read and written at any offset, by any thread. */
#ifndef SPG_IO_BYTES_DISK_FILE_H
#define SPG_IO_BYTES_DISK_FILE_H

#include "io/bytes/output.h"

/* Starts zeroed. */
typedef struct spg_disk_file {
    int descriptor;
    bool owned;
    char title[448]; /* for messages */
} spg_disk_file;

/* A file with no name, in the folder of `output`, or the current one for a stream. Where that is
 * held in memory or takes no files, it is in TMPDIR or /var/tmp. */
SPG_MUST_USE spg_status spg_open_scratch(const char *output, spg_disk_file *file, spg_error *error);
void spg_close_disk_file(spg_disk_file *file);

/* An open file that stays the caller's to close. */
spg_disk_file spg_borrow_file(int descriptor, const char *path);

/* Extends the file to `size` with zeros, so that a full disk shows now and not midway. */
SPG_MUST_USE spg_status spg_reserve_disk(const spg_disk_file *file, int64_t size, spg_error *error);

SPG_MUST_USE spg_status spg_read_at(const spg_disk_file *file, int64_t offset, void *bytes,
                                    int64_t size, spg_error *error);
SPG_MUST_USE spg_status spg_write_at(const spg_disk_file *file, int64_t offset, const void *bytes,
                                     int64_t size, spg_error *error);

/* Work on a file, in pieces that threads can take in any order. */
typedef struct spg_pieces {
    const char *task; /* for progress; NULL reports none */
    int64_t count;
    int threads;
    int64_t buffer_bytes; /* for each thread */
    spg_status (*visit)(const void *subject, int64_t piece, char *buffer, spg_error *error);
} spg_pieces;

/* The first failure in the pieces' order is the one reported. */
SPG_MUST_USE spg_status spg_visit_pieces(spg_pieces pieces, const void *subject, spg_error *error);

#endif
