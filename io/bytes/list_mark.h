/* The checksum of an array's node list, as blanks that end the first line of the array's file,
 * where other programs skip them. */
#ifndef SPG_IO_BYTES_LIST_MARK_H
#define SPG_IO_BYTES_LIST_MARK_H

#include "core/text.h"

enum {
    SPG_CHECKSUM_BITS = 40, /* as many as fit the padding of a matrix's .npy header of 128 bytes */
    SPG_MARK_LENGTH = 1 + SPG_CHECKSUM_BITS,
    SPG_NO_LIST = 0, /* the checksum of no names */
    SPG_UNMARKED = -1
};

typedef struct spg_list_mark {
    char text[SPG_MARK_LENGTH + 1];
} spg_list_mark;

spg_list_mark spg_format_list_mark(int64_t checksum);

/* The checksum in the first bytes of a file, or SPG_UNMARKED. */
int64_t spg_parse_list_mark(spg_text head);

#endif
