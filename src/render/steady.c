#include "render/steady.h"

#include "base/error.h"
#include "base/tasks.h"
#include "render/descriptors.h"

#include <string.h>

enum { AHEAD = 4 };

typedef struct search {
    dio_retained_scene *retained;
    const dio_scene *scene;
    uint64_t serial;
} search;

// Whatever a handle other than the mesh's leads to may have changed, so such surfaces are never steady.
static bool is_as_before(const dio_retained_surface *surface, const dio_surface *given) {
    if (!surface->material_built || given->struct_size != sizeof *given) return false;
    if (given->instances.id || given->hook.id || !given->transforms) return false;
    dio_surface before = surface->given;
    before.transforms = given->transforms;
    before.transforms_version = given->transforms_version;
    return memcmp(&before, given, sizeof before) == 0 && surface->mesh->version == dio_mesh_version(given->mesh);
}

static void search_range(size_t begin, size_t end, void *context) {
    const search *job = context;
    dio_retained_scene *retained = job->retained;
    for (size_t i = begin; i < end; i++) {
        dio_prefetch_surface(retained->listed.items[DIO_MIN(i + AHEAD, end - 1)]);
        dio_retained_surface *surface = retained->listed.items[i];
        const dio_surface *given = dio_given_surface(job->scene, i);
        if (surface->index != i || !is_as_before(surface, given)) continue;
        surface->seen = job->serial;
        surface->given.transforms = given->transforms;
        surface->given.transforms_version = given->transforms_version;
        dio_find_matrices(surface);
        retained->steady.items[i] = (dio_steady_surface){surface->material, given->material, surface->material_built};
    }
}

dio_status dio_find_steady(dio_retained_scene *retained, const dio_render_call *call, const dio_scene *scene) {
    DIO_TRY(dio_array_reserve(&retained->steady, scene->surface_count + 1));
    memset(retained->steady.items, 0, scene->surface_count * sizeof *retained->steady.items);
    search job = {retained, scene, call->serial};
    dio_parallel_for(DIO_MIN(scene->surface_count, retained->listed.count), DIO_SURFACES_PER_TASK, search_range, &job);
    return DIO_OK;
}
