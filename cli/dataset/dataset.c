#include "dataset/dataset.h"

#include "failure.h"

#include <stdlib.h>

bool check_dataset_views(const settings *given) {
    for (uint32_t i = 0; given->cameras && i < given->listed_view_count; i++) {
        if (given->listed_views[i].view.ortho_height > 0) return fail("--cameras cannot describe an \"ortho\" view");
    }
    return true;
}

void dataset_free(dataset *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        free(all->pictures[i].file);
        free(all->pictures[i].depth_file);
        free(all->pictures[i].points);
    }
    free(all->pictures);
    *all = (dataset){0};
}
