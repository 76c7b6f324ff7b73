#include "core/storage.h"

#include "core/error.h"
#include "core/memory.h"

#include <string.h>

static void *allocate_on_host(size_t bytes)
{
    return spg_alloc(1, bytes);
}

static spg_status copy_on_host(void *target, const void *source, size_t bytes, spg_error *error)
{
    (void)error;
    memcpy(target, source, bytes);
    return SPG_OK;
}

const spg_memory SPG_HOST_MEMORY = {SPG_DEVICE_CPU, allocate_on_host, spg_free, copy_on_host};

spg_status spg_storage_create(const spg_memory *memory, size_t bytes, spg_storage **storage,
                              spg_error *error)
{
    spg_storage *created = spg_alloc(1, sizeof *created);
    void *data = created ? memory->allocate(bytes) : NULL;
    if (!data) {
        spg_free(created);
        return SPG_FAIL(error, SPG_ERROR_MEMORY, "out of %smemory for %zu bytes",
                        memory->device == SPG_DEVICE_CPU ? "" : "GPU ", bytes);
    }
    *created = (spg_storage){.references = 1, .memory = memory, .data = data, .bytes = bytes};
    *storage = created;
    return SPG_OK;
}

spg_status spg_storage_borrow(void *data, size_t bytes, spg_release_fn release, void *owner,
                              spg_storage **storage, spg_error *error)
{
    spg_storage *created = spg_alloc(1, sizeof *created);
    if (!created)
        return spg_out_of_memory(error);
    *created = (spg_storage){.references = 1,
                             .memory = &SPG_HOST_MEMORY,
                             .data = data,
                             .bytes = bytes,
                             .borrowed = true,
                             .release = release,
                             .owner = owner};
    *storage = created;
    return SPG_OK;
}

spg_storage *spg_storage_retain(spg_storage *storage)
{
    atomic_fetch_add(&storage->references, 1);
    return storage;
}

void spg_storage_release(spg_storage *storage)
{
    if (!storage || atomic_fetch_sub(&storage->references, 1) > 1)
        return;
    if (!storage->borrowed)
        storage->memory->release(storage->data);
    else if (storage->release)
        storage->release(storage->owner);
    spg_free(storage);
}
