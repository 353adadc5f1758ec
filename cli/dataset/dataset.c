#include "dataset/dataset.h"

#include "failure.h"

#include <stdlib.h>

bool check_dataset_view(const settings *given, const dio_shot_view *view) {
    static const struct {
        dataset_kind kind;
        const char *name;
        size_t most_coefficients;
        const char *limit;
    } formats[] = {{DATASET_NERF, "--cameras nerf", 5, " past k3"},
                   {DATASET_COLMAP, "--cameras colmap", 8, " past k6"},
                   {DATASET_BOP, "--labels bop", 0, ""}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!writes_dataset(given, formats[i].kind)) continue;
        if (view->ortho_height > 0) return fail("%s cannot describe an orthographic camera", formats[i].name);
        if (count_distortion(view) <= formats[i].most_coefficients) continue;
        return fail("%s cannot describe distortion%s", formats[i].name, formats[i].limit);
    }
    return true;
}

bool check_dataset_views(const settings *given) {
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        if (!check_dataset_view(given, &given->listed_views[i].view)) return false;
    }
    return given->views || check_dataset_view(given, &(dio_shot_view){.ortho_height = given->ortho});
}

void dataset_free(dataset *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        free(all->pictures[i].file);
        free(all->pictures[i].depth_file);
        free(all->pictures[i].points);
        free(all->pictures[i].objects);
        json_decref(all->pictures[i].masks);
    }
    free(all->pictures);
    *all = (dataset){0};
}
