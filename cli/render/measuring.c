#include "render/measuring.h"

#include "failure.h"

enum { MOST_MOMENTS = 16 }; // at which a scene that moves is measured

bool measure_model(dio_model model, dio_shot shot, dio_subject_info *out) {
    dio_subject subject = {0};
    shot.point_size = DIO_AUTOMATIC;
    bool measured = ok(dio_subject_create(model, &shot, &subject)) && ok(dio_subject_get_info(subject, out));
    dio_subject_destroy(subject);
    return measured;
}

typedef struct box {
    dio_dvec3 low, high;
} box;

// An id of 0 stands for all objects.
static bool grow_box(dio_composition composition, uint32_t id, double time, box *all) {
    box one;
    if (!ok(dio_composition_get_bounds(composition, id, time, &one.low, &one.high))) return false;
    all->low = (dio_dvec3){fmin(all->low.x, one.low.x), fmin(all->low.y, one.low.y), fmin(all->low.z, one.low.z)};
    all->high =
        (dio_dvec3){fmax(all->high.x, one.high.x), fmax(all->high.y, one.high.y), fmax(all->high.z, one.high.z)};
    return true;
}

static bool takes_all_objects(const composed_scene *scene, const dio_shot *shot) {
    const uint32_t labelled = count_labelled(scene);
    return shot->frame_all || !labelled || labelled == scene->object_count;
}

bool measure_scene(const composed_scene *scene, dio_composition composition, const dio_shot *shot,
                   dio_subject_info *out) {
    const bool takes_all = takes_all_objects(scene, shot);
    const size_t moments =
        scene_duration(scene) > 0 && shot->view_count ? (size_t)fmin((double)shot->view_count, MOST_MOMENTS) : 1;
    box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < moments; i++) {
        const double time = shot->view_count ? shot->views[i * shot->view_count / moments].time : shot->time;
        for (uint32_t id = !takes_all; id <= (takes_all ? 0 : scene->object_count); id++) {
            if ((!id || scene->objects[id - 1].class_name) && !grow_box(composition, id, time, &all)) return false;
        }
    }
    if (all.low.x > all.high.x) all = (box){{0, 0, 0}, {0, 0, 0}};
    out->center = (dio_dvec3){(all.low.x + all.high.x) / 2, (all.low.y + all.high.y) / 2, (all.low.z + all.high.z) / 2};
    out->size = (dio_dvec3){all.high.x - all.low.x, all.high.y - all.low.y, all.high.z - all.low.z};
    out->radius = hypot(out->size.x, hypot(out->size.y, out->size.z)) / 2;
    if (out->radius == 0) out->radius = 1;
    return true;
}

static bool show_unlabelled(const composed_scene *scene, dio_composition composition, bool is_visible) {
    for (size_t i = 0; i < scene->object_count; i++) {
        dio_composition_object object = scene->objects[i].placed;
        object.visible = is_visible;
        if (!scene->objects[i].class_name && !ok(dio_composition_set(composition, &object))) return false;
    }
    return true;
}

bool frame_scene(const composed_scene *scene, dio_composition composition, const dio_shot *shot, dio_shot_view *out) {
    return show_unlabelled(scene, composition, takes_all_objects(scene, shot)) &&
           ok(dio_composition_frame(composition, shot, out)) && show_unlabelled(scene, composition, true);
}
