#include "render/core/owned.h"

#include "base/error.h"
#include "base/memory.h"

// What lies in front of each object.
typedef struct ownership {
    const dio_owned_kind *kind;
    uint64_t id;
    dio_cleanup cleanup;
    max_align_t object[];
} ownership;

static void destroy_with_device(void *user) {
    const ownership *owned = user;
    dio_owned_destroy(owned->kind, owned->id);
}

dio_status dio_owned_create(dio_gpu gpu, const dio_owned_kind *kind, size_t size, void **out_object, uint64_t *out_id) {
    ownership *owned = dio_allocate(1, sizeof *owned + size);
    if (!owned) return DIO_OUT_OF_MEMORY;
    owned->kind = kind;
    dio_status status = dio_gpu_on_destroy(gpu, destroy_with_device, owned, &owned->cleanup);
    if (!status) status = dio_handle_create(&kind->handle, owned->object, &owned->id);
    if (status) {
        dio_cleanup_cancel(owned->cleanup);
        dio_free(owned);
        return status;
    }
    *out_object = owned->object;
    *out_id = owned->id;
    return DIO_OK;
}

void dio_owned_destroy(const dio_owned_kind *kind, uint64_t id) {
    char *object = dio_handle_destroy(&kind->handle, id);
    if (!object) return;
    ownership *owned = (ownership *)(object - offsetof(ownership, object));
    dio_cleanup_cancel(owned->cleanup);
    kind->release(object);
    dio_free(owned);
}
