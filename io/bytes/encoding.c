#include "io/bytes/encoding.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/source.h"

#include <errno.h>

enum {
    CHUNK = 1 << 14
};

static bool open_converter(const char *to, const char *from, iconv_t *converter)
{
    *converter = iconv_open(to, from);
    return (intptr_t)*converter != -1;
}

spg_status spg_require_utf8(spg_utf8_checker *checker, spg_text name, spg_error *error)
{
    bool plain = true;
    for (size_t i = 0; i < name.length; i++)
        plain &= (signed char)name.start[i] > 0;
    if (plain)
        return SPG_OK;
    if (memchr(name.start, '\0', name.length))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a name holds a NUL byte; the file may be damaged");
    checker->open = checker->open || open_converter("WCHAR_T", "UTF-8", &checker->decoder);
    if (!checker->open)
        return SPG_FAIL_SYSTEM(error, "iconv cannot check UTF-8");
    char *rest = (char *)name.start, scrap[256];
    for (size_t left = name.length; left > 0;) {
        char *decoded = scrap;
        if (iconv(checker->decoder, &rest, &left, &decoded, &(size_t){sizeof scrap}) ==
                (size_t)-1 &&
            errno != E2BIG)
            return SPG_FAIL(
                error, SPG_ERROR_INPUT,
                "the byte 0x%02X after \"%.*s\" is not UTF-8; name the file's encoding, as in "
                "--encoding windows-1252",
                (uint8_t)*rest, SPG_QUOTED(spg_text_between(name.start, rest)));
    }
    return SPG_OK;
}

void spg_utf8_checker_close(spg_utf8_checker *checker)
{
    if (checker->open)
        iconv_close(checker->decoder);
    checker->open = false;
}

typedef struct recoder {
    spg_source layer;
    iconv_t converter;
    int64_t offset; /* in the inner stream, of the first waiting byte */
    size_t capacity, waiting, ready, given;
    char converted[4 * CHUNK];
    char raw[];
} recoder;

static spg_status convert_more(recoder *self, spg_error *error)
{
    size_t got, room = sizeof self->converted;
    SPG_TRY(spg_source_read(self->layer.inner, self->raw + self->waiting,
                            self->capacity - self->waiting, &got, error));
    self->waiting += got;
    char *raw = self->raw, *converted = self->converted;
    const bool stopped =
        iconv(self->converter, &raw, &self->waiting, &converted, &room) == (size_t)-1;
    self->offset += raw - self->raw;
    if (stopped && (errno == EILSEQ || (errno == EINVAL && got == 0)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "byte %" PRId64 " is not valid in the encoding that --encoding names",
                        self->offset + 1);
    memmove(self->raw, raw, self->waiting);
    self->ready = (size_t)(converted - self->converted);
    self->given = 0;
    return SPG_OK;
}

static spg_status read_recoded(spg_source *layer, char *buffer, size_t room, size_t *got,
                               spg_error *error)
{
    recoder *self = (recoder *)layer;
    if (self->given == self->ready)
        SPG_TRY(convert_more(self, error));
    *got = room < self->ready - self->given ? room : self->ready - self->given;
    memcpy(buffer, self->converted + self->given, *got);
    self->given += *got;
    return SPG_OK;
}

static void close_recoder(spg_source *layer)
{
    iconv_close(((recoder *)layer)->converter);
}

spg_status spg_open_recoder(spg_source **source, spg_text lead, const char *encoding,
                            spg_error *error)
{
    recoder *self = spg_alloc_zeroed(1, sizeof *self + CHUNK + lead.length);
    if (!self)
        return spg_out_of_memory(error);
    if (!open_converter("UTF-8", encoding, &self->converter)) {
        spg_free(self);
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "\"%s\" is no encoding; `iconv --list` shows them", encoding);
    }
    self->layer = (spg_source){read_recoded, close_recoder, *source, -1, (*source)->name};
    self->capacity = CHUNK + lead.length;
    self->waiting = lead.length;
    memcpy(self->raw, lead.start, lead.length);
    *source = &self->layer;
    return SPG_OK;
}
