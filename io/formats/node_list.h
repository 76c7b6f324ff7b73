/* What ties an array's file to the list of its nodes' names. docs/files.md has the format. */
#ifndef SPG_IO_FORMATS_NODE_LIST_H
#define SPG_IO_FORMATS_NODE_LIST_H

#include "core/text.h"

#include <spargo/graph.h>

#include <limits.h>

#define SPG_NODE_LIST_SUFFIX ".nodes.txt"
#define SPG_NODE_SUM_SUFFIX ".nodes.sum"

enum {
    SPG_CHECKSUM_BITS = 40, /* as many as fit the padding of a matrix's .npy header of 128 bytes */
    SPG_MARK_LENGTH = 1 + SPG_CHECKSUM_BITS,
    SPG_NO_LIST = 0, /* the checksum of no names */
    SPG_UNMARKED = -1
};

/* It depends on the names and their order, and not on the line ends, which git may convert. */
int64_t spg_checksum_names(const spg_names *names);

/* A checksum as blanks that end the first line of the array's file, where any reader skips them. */
typedef struct spg_list_mark {
    char text[SPG_MARK_LENGTH + 1];
} spg_list_mark;

spg_list_mark spg_format_list_mark(int64_t checksum);

/* The checksum in the first bytes of a file, or SPG_UNMARKED. */
int64_t spg_parse_list_mark(spg_text head);

/* A list, and the file whose checksum says that the list was written with a marked array. */
typedef struct spg_list_paths {
    char list[PATH_MAX + sizeof SPG_NODE_LIST_SUFFIX], sum[PATH_MAX + sizeof SPG_NODE_SUM_SUFFIX];
} spg_list_paths;

/* They lie beside the array's path and, if that is a symbolic link, beside its target too. */
typedef struct spg_list_places {
    spg_list_paths at[2];
    int count;
} spg_list_places;

void spg_find_list_places(const char *array, spg_list_places *places);

/* The first list that exists, or NULL. */
const char *spg_existing_list(const spg_list_places *places);

#endif
