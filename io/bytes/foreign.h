/* Files that are known by their first bytes, and hold nothing that spargo reads. */
#ifndef SPG_IO_BYTES_FOREIGN_H
#define SPG_IO_BYTES_FOREIGN_H

#include "core/text.h"

/* Fails, with the name of its kind, where `start` is the beginning of such a file. */
SPG_MUST_USE spg_status spg_refuse_foreign_bytes(spg_text start, spg_error *error);

#endif
