/* The gzip layer. zlib's gzread would take a damaged second member for the end of the file, and
 * libarchive does not verify the checksums, so this drives inflate itself. */
#include "io/bytes/source.h"

#include "core/error.h"
#include "core/memory.h"

#include <zlib.h>

enum {
    CHUNK = 1 << 16,
    LARGEST_READ = 1 << 30,
    GZIP_WINDOW = 16 + MAX_WBITS /* how zlib is told to expect gzip's framing */
};

typedef struct inflater {
    spg_source layer;
    z_stream stream;
    bool between_members;
    char bytes[];
} inflater;

static spg_status damaged(const char *how, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_INPUT, "the gzip data is %s; copy or download the file again",
                    how);
}

/* Leaves no input waiting only at the end. Zeros may pad the last member. */
static spg_status fetch_input(inflater *self, spg_error *error)
{
    z_stream *stream = &self->stream;
    for (size_t got = CHUNK;;
         stream->next_in = (Bytef *)self->bytes, stream->avail_in = (uInt)got) {
        for (; self->between_members && stream->avail_in > 0 && *stream->next_in == 0;
             stream->avail_in--)
            stream->next_in++;
        if (stream->avail_in > 0 || got == 0)
            return SPG_OK;
        SPG_TRY(spg_source_read(self->layer.inner, self->bytes, CHUNK, &got, error));
    }
}

static spg_status read_inflated(spg_source *layer, char *buffer, size_t room, size_t *got,
                                spg_error *error)
{
    inflater *self = (inflater *)layer;
    z_stream *stream = &self->stream;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = room < LARGEST_READ ? (uInt)room : LARGEST_READ;
    for (*got = 0; *got == 0; *got = (size_t)((char *)stream->next_out - buffer)) {
        SPG_TRY(fetch_input(self, error));
        if (stream->avail_in == 0)
            return self->between_members ? SPG_OK : damaged("truncated", error);
        const int outcome = inflate(stream, Z_NO_FLUSH);
        if (outcome != Z_OK && outcome != Z_STREAM_END)
            return outcome == Z_MEM_ERROR ? spg_out_of_memory(error) : damaged("corrupt", error);
        self->between_members = outcome == Z_STREAM_END;
        if (self->between_members)
            inflateReset(stream);
    }
    return SPG_OK;
}

static void close_inflater(spg_source *layer)
{
    inflateEnd(&((inflater *)layer)->stream);
}

spg_status spg_open_gzip(spg_source **source, spg_text lead, spg_error *error)
{
    inflater *self = spg_alloc_zeroed(1, sizeof *self + CHUNK + lead.length);
    if (!self || inflateInit2(&self->stream, GZIP_WINDOW) != Z_OK) {
        spg_free(self);
        return spg_out_of_memory(error);
    }
    self->layer = (spg_source){read_inflated, close_inflater, *source, -1, (*source)->name};
    self->stream.next_in = memcpy(self->bytes, lead.start, lead.length);
    self->stream.avail_in = (uInt)lead.length;
    *source = &self->layer;
    return SPG_OK;
}
