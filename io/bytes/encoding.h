/* Text is UTF-8. iconv checks that, and converts from any encoding that the user names. */
#ifndef SPG_IO_BYTES_ENCODING_H
#define SPG_IO_BYTES_ENCODING_H

#include "core/text.h"

#include <iconv.h>

/* Starts zeroed, and costs nothing until it meets a byte that is not ASCII. */
typedef struct spg_utf8_checker {
    iconv_t decoder;
    bool open;
} spg_utf8_checker;

/* Fails for a name that is not UTF-8, or that holds a NUL. */
SPG_MUST_USE spg_status spg_require_utf8(spg_utf8_checker *checker, spg_text name,
                                         spg_error *error);
void spg_utf8_checker_close(spg_utf8_checker *checker);

#endif
