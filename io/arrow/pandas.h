/* What pandas adds to a table: its index, which it stores after the other columns. */
#ifndef SPG_IO_ARROW_PANDAS_H
#define SPG_IO_ARROW_PANDAS_H

#include <spargo/arrow.h>

bool spg_is_unnamed_index(const struct ArrowSchema *field);

/* How many of the last columns are the index, with names or without. */
int spg_count_pandas_index(const struct ArrowSchema *schema);

#endif
