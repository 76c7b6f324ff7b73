/* Counted storage: the bytes behind tensors and their views, wherever they live. */
#ifndef SPG_CORE_STORAGE_H
#define SPG_CORE_STORAGE_H

#include "core/base.h"

#include <spargo/dtype.h>

#include <stdatomic.h>

/* One kind of memory: the host's, a device's, or that of a library with its own allocator. */
typedef struct spg_memory {
    spg_device device;
    void *(*allocate)(size_t bytes); /* NULL on failure */
    void (*release)(void *data);
    /* Either side may be this memory or the host's. */
    spg_status (*copy)(void *target, const void *source, size_t bytes, spg_error *error);
} spg_memory;

extern const spg_memory SPG_HOST_MEMORY;

typedef struct spg_storage {
    atomic_long references;
    const spg_memory *memory;
    void *data;
    size_t bytes;
    bool borrowed;          /* else `memory` releases the data */
    spg_release_fn release; /* of borrowed data; may be NULL */
    void *owner;
} spg_storage;

SPG_MUST_USE spg_status spg_storage_create(const spg_memory *memory, size_t bytes,
                                           spg_storage **storage, spg_error *error);

/* Host memory that someone else owns: a mapped file, a NumPy array. On success, `release(owner)` is
 * called once the last reference has gone. */
SPG_MUST_USE spg_status spg_storage_borrow(void *data, size_t bytes, spg_release_fn release,
                                           void *owner, spg_storage **storage, spg_error *error);

spg_storage *spg_storage_retain(spg_storage *storage);
void spg_storage_release(spg_storage *storage);

#endif
