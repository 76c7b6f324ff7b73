/* A stream of bytes, made of layers: a file, and over it any of gzip, a member of an archive, and a
 * change of encoding. */
#ifndef SPG_IO_BYTES_SOURCE_H
#define SPG_IO_BYTES_SOURCE_H

#include "core/storage.h"
#include "core/text.h"

typedef struct spg_source spg_source;

/* Each layer's state starts with this. */
struct spg_source {
    /* Gives some bytes, and none only at the end. */
    spg_status (*read)(spg_source *self, char *buffer, size_t room, size_t *got, spg_error *error);
    void (*close)(spg_source *self); /* frees what the layer holds; may be NULL */
    spg_source *inner;               /* NULL for the file */
    int64_t size;                    /* of all that it will give; -1 when that is not known */
    const char *name; /* of the contents, where the layer has one: an archive's member */
};

SPG_MUST_USE spg_status spg_open_file(const char *path, spg_source **source, spg_error *error);

/* These replace `*source`, from which `lead` has been read, with a layer that gives its bytes
 * gunzipped, or as UTF-8. */
SPG_MUST_USE spg_status spg_open_gzip(spg_source **source, spg_text lead, spg_error *error);
SPG_MUST_USE spg_status spg_open_recoder(spg_source **source, spg_text lead, const char *encoding,
                                         spg_error *error);

/* Closes all layers. */
void spg_source_close(spg_source *source);

/* Fills `buffer`, unless the stream ends first. */
SPG_MUST_USE spg_status spg_source_read(spg_source *source, char *buffer, size_t room, size_t *got,
                                        spg_error *error);

/* For reading at any place; negative where the file is packed, or is no plain file. */
int spg_source_descriptor(const spg_source *source);

/* The whole file, mapped read-only; NULL where it is packed, or is no plain file. */
SPG_MUST_USE spg_status spg_source_map(const spg_source *source, spg_storage **storage,
                                       spg_error *error);

/* How much of the file has been read, from 0 to 1; negative for a pipe. */
double spg_source_fraction(const spg_source *source);

#endif
