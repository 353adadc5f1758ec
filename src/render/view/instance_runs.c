#include "render/view/instance_runs.h"

enum { MOST_INSTANCES = 4096, FEWEST_TRIANGLES_EACH = 100 };
enum { LONGEST_GAP = 4096, LONGEST_POSED_GAP = 256 }; // in triangles, which cost less than another draw

static uint32_t triangles_of(const dio_retained_surface *surface) {
    return surface->mesh->levels[0].indices.count / 3;
}

static uint32_t longest_gap_of(const dio_retained_surface *surface) {
    return dio_is_posed(surface) ? LONGEST_POSED_GAP : LONGEST_GAP;
}

bool dio_is_worth_cutting_into_runs(const dio_retained_surface *surface) {
    return surface->count > 1 && surface->count <= MOST_INSTANCES && triangles_of(surface) >= FEWEST_TRIANGLES_EACH &&
           (uint64_t)surface->count * triangles_of(surface) > 2 * (uint64_t)longest_gap_of(surface) &&
           dio_follows_its_matrices(surface) && surface->queue != DIO_QUEUE_BLENDED;
}

dio_range dio_next_instance_run(const dio_cull_marks *marks, const dio_retained_surface *surface, uint32_t *next) {
    while (*next < surface->count && !marks->items[*next]) ++*next;
    uint32_t first = *next, longest_gap = longest_gap_of(surface) / triangles_of(surface);
    for (uint32_t i = first; i < surface->count && i <= *next + longest_gap; i++) {
        if (marks->items[i]) *next = i + 1;
    }
    return (dio_range){first, *next - first};
}
