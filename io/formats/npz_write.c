/* A sparse matrix as SciPy's save_npz stores it. */
#include "io/formats/npy.h"
#include "io/formats/write.h"

#include "core/error.h"
#include "io/bytes/libarchive.h"

#include <sys/stat.h>

typedef struct packer {
    struct archive *archive;
    spg_writer *writer;
    spg_error downstream; /* of the output */
} packer;

static la_ssize_t write_bytes(struct archive *archive, void *state, const void *bytes, size_t size)
{
    (void)archive;
    packer *self = state;
    return spg_output_write(&self->writer->file, bytes, size, &self->downstream) == SPG_OK
               ? (la_ssize_t)size
               : -1;
}

static spg_status failure(const packer *self, spg_error *error)
{
    if (self->downstream.status != SPG_OK)
        return spg_pass_on(&self->downstream, error);
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "cannot write %.400s: %s",
                    self->writer->file.path, spg_archive_message(self->archive));
}

static bool pack_bytes(const packer *self, spg_text bytes)
{
    const size_t most_at_once = (size_t)1 << 30;
    for (size_t done = 0; done < bytes.length;) {
        const size_t left = bytes.length - done;
        const la_ssize_t taken = spg_archive.write_data(self->archive, bytes.start + done,
                                                        left < most_at_once ? left : most_at_once);
        if (taken <= 0)
            return false;
        done += (size_t)taken;
    }
    return true;
}

static spg_status pack(const packer *self, const char *name, const spg_npy_header *header,
                       spg_text elements, spg_error *error)
{
    struct archive_entry *entry = spg_archive.entry_new();
    if (!entry)
        return spg_out_of_memory(error);
    spg_archive.entry_set_pathname(entry, name);
    spg_archive.entry_set_mode(entry, S_IFREG | 0644);
    spg_archive.entry_set_size(entry, (la_int64_t)(header->length + elements.length));
    const bool packed = spg_archive.write_header(self->archive, entry) == ARCHIVE_OK &&
                        pack_bytes(self, (spg_text){header->bytes, header->length}) &&
                        pack_bytes(self, elements);
    spg_archive.entry_free(entry);
    return packed ? SPG_OK : failure(self, error);
}

static spg_status pack_array(const packer *self, const char *name, const spg_tensor *array,
                             spg_error *error)
{
    spg_tensor *plain;
    SPG_TRY(spg_to_numpy_form(array, &plain, error));
    const spg_npy_header header = spg_make_npy_header(
        spg_npy_code(plain->dtype), plain->geometry.dims, plain->geometry.shape, "");
    const spg_status status = pack(
        self, name, &header,
        (spg_text){spg_elements(plain), spg_tensor_numel(plain) * spg_dtype_size(plain->dtype)},
        error);
    spg_tensor_release(plain);
    return status;
}

static spg_status pack_coordinate(const packer *self, const char *name, const spg_sparse *matrix,
                                  int dim, spg_error *error)
{
    spg_tensor *coordinates;
    SPG_TRY(spg_select(matrix->indices, 0, dim, &coordinates, error));
    const spg_status status = pack_array(self, name, coordinates, error);
    spg_tensor_release(coordinates);
    return status;
}

static spg_status pack_matrix(packer *self, const spg_sparse *matrix, spg_error *error)
{
    if (spg_archive.write_set_format_zip(self->archive) != ARCHIVE_OK ||
        spg_archive.write_set_bytes_in_last_block(self->archive, 1) != ARCHIVE_OK ||
        spg_archive.write_open(self->archive, self, NULL, write_bytes, NULL) != ARCHIVE_OK)
        return failure(self, error);
    const spg_npy_header word = spg_make_npy_header("S3", 0, NULL, self->writer->mark.text),
                         pair = spg_make_npy_header("i8", 1, (int64_t[]){2}, "");
    SPG_TRY(
        pack(self, "format.npy", &word, spg_text_of(spg_layout_name(matrix->form.layout)), error));
    SPG_TRY(pack(self, "shape.npy", &pair,
                 (spg_text){(const char *)matrix->form.shape, 2 * sizeof(int64_t)}, error));
    const bool coordinates = matrix->form.layout == SPG_LAYOUT_COO;
    SPG_TRY(coordinates ? pack_coordinate(self, "row.npy", matrix, 0, error)
                        : pack_array(self, "indptr.npy", matrix->offsets, error));
    SPG_TRY(coordinates ? pack_coordinate(self, "col.npy", matrix, 1, error)
                        : pack_array(self, "indices.npy", matrix->indices, error));
    SPG_TRY(pack_array(self, "data.npy", matrix->values, error));
    return spg_archive.write_close(self->archive) == ARCHIVE_OK ? SPG_OK : failure(self, error);
}

static spg_status write_archive(spg_writer *writer, const spg_sparse *matrix, spg_error *error)
{
    if (matrix->form.layout == SPG_LAYOUT_BSC)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "SciPy has no BSC layout; store the matrix as bsr");
    SPG_TRY(spg_load_libarchive(error));
    packer self = {.archive = spg_archive.write_new(), .writer = writer};
    if (!self.archive)
        return spg_out_of_memory(error);
    const spg_status status = pack_matrix(&self, matrix, error);
    spg_archive.write_free(self.archive);
    return status;
}

spg_status spg_write_npz(spg_writer *writer, const spg_sparse *matrix, spg_error *error)
{
    const spg_sparse_target bsr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_BSR);
    const spg_sparse_target *layout = writer->options.layout;
    if (!layout && matrix->form.layout != SPG_LAYOUT_BSC)
        return write_archive(writer, matrix, error);
    spg_sparse *converted;
    SPG_TRY(spg_sparse_convert(matrix, layout ? layout : &bsr, &converted, error));
    const spg_status status = write_archive(writer, converted, error);
    spg_sparse_release(converted);
    return status;
}
