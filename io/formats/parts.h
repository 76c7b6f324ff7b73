/* What the readers of a file's parts share. */
#ifndef SPG_IO_FORMATS_PARTS_H
#define SPG_IO_FORMATS_PARTS_H

#include "core/error.h"
#include "io/bytes/input.h"
#include "io/bytes/output.h"

#include <spargo/parts.h>

/* `spg_input_open` for a file that can be read from any place. */
static inline spg_status spg_input_open_plain(const char *path, spg_input *input, spg_error *error)
{
    *input = (spg_input){.path = path};
    const bool stream = spg_is_stream(path);
    if (!stream)
        SPG_TRY(spg_input_open(path, NULL, input, error));
    if (stream || input->source->inner)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "what is compressed, archived or piped cannot be read in parts; unpack it "
                        "to a plain file, as `spargo convert` does");
    return SPG_OK;
}

#endif
