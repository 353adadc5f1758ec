// The player and the villagers: blended clips, a lantern in each right hand, and walking by ray casts.
#include "village.h"

// The tunic is white in the model, and takes each placement's own colour.
static const char dye_source[] =
    "import { Material } from \"diorama/pbr/material\"; import { SurfacePoint } from \"diorama/render/hook\";"
    "import { Instance } from \"instance\";"
    "export fn dye(material: Material, point: SurfacePoint, instance: Instance) -> Material {"
    "    var m = material; if m.baseColor.b > 0.9 { m.baseColor = instance.values; } return m; }";

person people[1 + VILLAGERS];
static dio_model body, lantern;
static dio_stage stages[2];
static dio_clip clips[CLIPS];
static dio_hook dye;

dio_status make_people(void) {
    dio_stage_options empty = dio_stage_defaults();
    empty.placement_count = 0;
    TRY(example_figure(&body));
    TRY(example_lantern(&lantern));
    for (int i = 0; i < 2; i++) TRY(dio_stage_create(i ? lantern : body, &empty, &stages[i]));
    for (uint32_t i = 0; i < CLIPS; i++) TRY(dio_clip_create(body, i, NULL, &clips[i]));
    TRY(dio_hook_create(dye_source, NULL, "dye", &dye));
    for (int i = 0; i <= VILLAGERS; i++) {
        person *p = &people[i];
        *p = (person){.position = {38 * example_scatter(i) - 28, 0, 6 * example_scatter(i + 50) - 3},
                      .heading = 1.57 + i};
        TRY(dio_placement_create(stages[0], &p->body));
        TRY(dio_placement_create(stages[1], &p->lantern));
        TRY(dio_placement_set_values(p->body, (dio_vec4){0.6f * example_scatter(i + 1), 0.3f * example_scatter(i + 70),
                                                         0.4f * example_scatter(i + 140), 1}));
    }
    return dio_stage_set_hook(stages[0], dye);
}

// A step needs no wall ahead at the height of the waist, and ground below that is neither a climb nor a drop.
static dio_status try_step(dio_raycaster solids, person *p, double length, bool *out_is_blocked) {
    dio_vec3 ahead = {(float)sin(p->heading), 0, (float)cos(p->heading)};
    dio_dvec3 waist = {p->position.x, p->position.y + 0.6, p->position.z};
    dio_dvec3 next = {waist.x + ahead.x * length, waist.y, waist.z + ahead.z * length};
    dio_ray_hit wall, ground;
    TRY(dio_raycast(solids, (dio_world_ray){waist, ahead, 0.5f}, NULL, &wall));
    TRY(dio_raycast(solids, (dio_world_ray){next, {0, -1, 0}, 1}, NULL, &ground));
    *out_is_blocked = wall.is_hit || !ground.is_hit || ground.distance < 0.35f;
    if (!*out_is_blocked) p->position = ground.position;
    return DIO_OK;
}

static dio_status pose(const person *p, double time) {
    static const float left_arm[JOINTS + 1] = {[LEFT_ARM] = 1};
    static const dio_dtransform in_hand = {{0, -0.54, 0}, {0.435f, 0, 0, 0.9f}, {1, 1, 1}, 0};
    double distance = hypot(p->position.x - people->position.x, p->position.z - people->position.z);
    float waving = p == people ? 0 : (float)fmin(fmax(3 - distance, 0), 1);
    const dio_animation_layer layers[] = {{.clip = clips[STAND], .time = time / 3, .weight = 1},
                                          {.clip = clips[WALK], .time = p->stride, .weight = p->pace},
                                          {.clip = clips[WAVE], .time = 2 * time, .weight = waving, .mask = left_arm}};
    dio_quat facing = dio_quat_from_euler((dio_vec3){0, (float)p->heading, 0});
    TRY(dio_placement_set_pose(p->body, &(dio_dtransform){p->position, facing, {1, 1, 1}, 0}));
    TRY(dio_placement_play(p->body, layers, 3, NULL));
    return dio_placement_snap_to_node(p->lantern, p->body, RIGHT_ARM, &in_hand);
}

// A villager wanders, stops now and then, and turns away from what is in the way.
dio_status move_people(dio_raycaster solids, dio_vec2 wish, double time, double seconds) {
    for (int i = 0; i <= VILLAGERS; i++) {
        person *p = &people[i];
        float wanted = i ? (float)(sin(time / 3 + i) > -0.6) : fminf(hypotf(wish.x, wish.y), 1);
        p->pace += (wanted - p->pace) * (float)fmin(6 * seconds, 1);
        double length = p->pace * (i ? 1.2 : 2.6) * seconds,
               turn = remainder(atan2f(wish.x, wish.y) - p->heading, 6.2832);
        bool is_blocked = false;
        TRY(try_step(solids, p, length, &is_blocked));
        p->heading += seconds * (i == 0 ? 10 * turn * wanted : is_blocked ? 4 : 0.4 * sin(time / 2 + 3 * i));
        p->stride += length / 1.5;
        p->is_greeted |= hypot(p->position.x - people->position.x, p->position.z - people->position.z) < 2;
        TRY(pose(p, time));
    }
    return DIO_OK;
}

dio_status show_people(contents *scene) {
    for (int i = 0; i < 2; i++) {
        dio_stage_content content = dio_stage_content_defaults();
        TRY(dio_stage_update(stages[i], &content));
        for (size_t s = 0; s < content.surface_count; s++)
            scene->surfaces[scene->surface_count++] = dio_stage_surface_at(&content, s);
    }
    return DIO_OK;
}

void free_people(void) {
    for (int i = 0; i < CLIPS; i++) dio_clip_destroy(clips[i]);
    dio_stage_destroy(stages[0]), dio_stage_destroy(stages[1]);
    dio_model_destroy(body), dio_model_destroy(lantern);
    dio_hook_destroy(dye);
}
