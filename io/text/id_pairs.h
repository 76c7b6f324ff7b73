/* The fast path for lines of two plain ids, which is what most large files hold. */
#ifndef SPG_IO_TEXT_ID_PAIRS_H
#define SPG_IO_TEXT_ID_PAIRS_H

#include "io/text/rows.h"

typedef struct spg_pair_form {
    char separator;
    uint32_t lowest;    /* id, which is stored as 0 */
    uint32_t counts[2]; /* of the ids that each column may hold */
} spg_pair_form;

/* Takes lines for as long as they have that form, and returns how many. The cursor is left at the
 * first that needs the full scanner. */
int64_t spg_scan_id_pairs(spg_cursor *cursor, spg_pair_form form, int32_t *firsts,
                          int32_t *seconds);

#endif
