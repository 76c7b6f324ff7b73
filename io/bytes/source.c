#include "io/bytes/source.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Copying this much from the page cache repays handing it to another thread. */
    PIECE = 1 << 20,
    /* One thread reads fewer pieces than this faster than the other threads parse them. */
    FEWEST_PIECES = 8
};

typedef struct file_source {
    spg_source layer;
    int descriptor;
    int64_t position;
} file_source;

/* Within a team, whichever of its threads fall idle take the pieces. */
static bool read_pieces(const file_source *file, char *buffer, int64_t pieces)
{
    bool whole = true;
    if (omp_in_parallel()) {
#pragma omp taskloop grainsize(1) shared(whole)
        for (int64_t at = 0; at < pieces * PIECE; at += PIECE)
            if (pread(file->descriptor, buffer + at, PIECE, file->position + at) != PIECE)
                __atomic_store_n(&whole, false, __ATOMIC_RELAXED);
    } else {
#pragma omp parallel for num_threads(spg_threads_for(pieces *PIECE / 32)) reduction(&& : whole)
        for (int64_t at = 0; at < pieces * PIECE; at += PIECE)
            whole =
                whole && pread(file->descriptor, buffer + at, PIECE, file->position + at) == PIECE;
    }
    return whole && lseek(file->descriptor, file->position + pieces * PIECE, SEEK_SET) >= 0;
}

static spg_status read_file(spg_source *layer, char *buffer, size_t room, size_t *got,
                            spg_error *error)
{
    file_source *file = (file_source *)layer;
    const int64_t pieces = spg_min_i64((int64_t)room, layer->size - file->position) / PIECE;
    ssize_t count = pieces * PIECE;
    if (pieces < FEWEST_PIECES || !read_pieces(file, buffer, pieces)) {
        do /* a plain read reports whatever stopped a piece */
            count = read(file->descriptor, buffer, room);
        while (count < 0 && errno == EINTR);
    }
    if (count < 0)
        return SPG_FAIL_SYSTEM(error, "cannot read");
    file->position += count;
    *got = (size_t)count;
    return SPG_OK;
}

static void close_file(spg_source *layer)
{
    close(((file_source *)layer)->descriptor);
}

static int open_descriptor(const char *path, struct stat *facts)
{
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || (fstat(descriptor, facts) == 0 && !S_ISDIR(facts->st_mode)))
        return descriptor;
    close(descriptor);
    errno = EISDIR;
    return -1;
}

spg_status spg_open_file(const char *path, spg_source **source, spg_error *error)
{
    struct stat facts;
    const int descriptor = open_descriptor(path, &facts);
    if (descriptor < 0)
        return SPG_FAIL_SYSTEM(error, "cannot open");
    file_source *file = spg_alloc(1, sizeof *file);
    if (!file) {
        close(descriptor);
        return spg_out_of_memory(error);
    }
    const bool whole_file =
        S_ISREG(facts.st_mode) && facts.st_size > 0 && lseek(descriptor, 0, SEEK_CUR) == 0;
    *file = (file_source){
        {read_file, close_file, .size = whole_file ? facts.st_size : -1}, descriptor, 0};
    *source = &file->layer;
    return SPG_OK;
}

void spg_source_close(spg_source *source)
{
    while (source) {
        spg_source *inner = source->inner;
        if (source->close)
            source->close(source);
        spg_free(source);
        source = inner;
    }
}

spg_status spg_source_read(spg_source *source, char *buffer, size_t room, size_t *got,
                           spg_error *error)
{
    *got = 0;
    for (size_t step = 1; step > 0 && *got < room; *got += step)
        SPG_TRY(source->read(source, buffer + *got, room - *got, &step, error));
    return SPG_OK;
}

int spg_source_descriptor(const spg_source *source)
{
    return source->inner || source->size < 0 ? -1 : ((const file_source *)source)->descriptor;
}

typedef struct mapping {
    void *start;
    size_t size;
} mapping;

static void unmap(void *owner)
{
    const mapping *mapped = owner;
    if (mapped->start != MAP_FAILED)
        munmap(mapped->start, mapped->size);
    spg_return_memory((int64_t)mapped->size);
    spg_free(owner);
}

spg_status spg_source_map(const spg_source *source, spg_storage **storage, spg_error *error)
{
    *storage = NULL;
    const int descriptor = spg_source_descriptor(source);
    if (descriptor < 0)
        return SPG_OK;
    mapping *mapped = spg_alloc(1, sizeof *mapped);
    if (!mapped || !spg_claim_memory(source->size)) {
        spg_free(mapped);
        return spg_out_of_memory(error);
    }
    mapped->size = (size_t)source->size;
    mapped->start = mmap(NULL, mapped->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const spg_status status =
        mapped->start == MAP_FAILED
            ? SPG_FAIL_SYSTEM(error, "cannot map")
            : spg_storage_borrow(mapped->start, mapped->size, unmap, mapped, storage, error);
    if (status != SPG_OK)
        unmap(mapped);
    return status;
}

double spg_source_fraction(const spg_source *source)
{
    while (source->inner)
        source = source->inner;
    return source->size > 0 ? (double)((const file_source *)source)->position / (double)source->size
                            : -1;
}
