#include "render/scene/steady.h"

#include "base/error.h"
#include "base/tasks.h"
#include "render/input/descriptors.h"
#include "render/scene/collections.h"

#include <string.h>

enum { AHEAD = 4 };

typedef struct search {
    dio_steady_surface *steady;
    const dio_surface_list *before;
    const dio_scene *scene;
    uint64_t serial;
} search;

// A hook may have been destroyed, and a collection with its own buffer costs far more than reading its surface.
static bool is_as_before(const dio_retained_surface *surface, const dio_surface *given) {
    if (!surface->material_built || given->struct_size != sizeof *given) return false;
    if (given->particles || given->is_decal) return false;
    if (surface->collection || given->hook.id || !(given->transforms || given->instances.id)) return false;
    dio_surface before = surface->given;
    before.transforms = given->transforms;
    before.transforms_version = given->transforms_version;
    return memcmp(&before, given, sizeof before) == 0 && surface->mesh->version == dio_mesh_version(given->mesh);
}

static void search_range(size_t begin, size_t end, void *context) {
    const search *job = context;
    for (size_t i = begin; i < end; i++) {
        dio_prefetch_surface(job->before->items[DIO_MIN(i + AHEAD, end - 1)]);
        dio_retained_surface *surface = job->before->items[i];
        const dio_surface *given = dio_given_surface(job->scene, i);
        if (surface->index != i || !is_as_before(surface, given)) continue;
        surface->given.transforms = given->transforms;
        surface->given.transforms_version = given->transforms_version;
        dio_instances_view view;
        if (!dio_find_worlds(surface, &view) || surface->count != surface->sort_key.row_count) continue;
        surface->seen = job->serial;
        job->steady[i] = (dio_steady_surface){surface->material, given->material, surface->material_built};
    }
}

dio_status dio_find_steady(dio_steady_surfaces *steady, const dio_surface_list *before, const dio_render_call *call,
                           const dio_scene *scene) {
    DIO_TRY(dio_array_reserve(steady, scene->surface_count + 1));
    memset(steady->items, 0, scene->surface_count * sizeof *steady->items);
    search job = {steady->items, before, scene, call->serial};
    dio_parallel_for(DIO_MIN(scene->surface_count, before->count), DIO_SURFACES_PER_TASK, search_range, &job);
    return DIO_OK;
}
