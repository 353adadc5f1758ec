// A small game: walk through a village at evening, and greet everyone in it.
#include "village.h"

#include <diorama/gamepad.h>

#include <stdio.h>

enum { SOLIDS = 9, MAP_SIZE = 192, MAP_METRES = 40 };

static const dio_lens lens = {.fov = 55, .near_plane = 0.1, .far_plane = 400};
static dio_orbit_rig rig = {.yaw = -1.57, .pitch = 0.2, .distance = 4};
static contents town;
static dio_renderer renderer;
static dio_sky sky;
static dio_raycaster solids;
static dio_canvas canvas;
static dio_target map;
static dio_gamepad pad;
static const char *const starts[] = {"street", "tavern", "bridge", NULL};
static const dio_vec2 route[] = {{-16, 0}, {-8, 0}, {-8, -8}, {-9, -9}, {-8, 0.5f}, {10, 0.5f}, {30, 0}};
static size_t waypoint;
static double now;
static bool is_ready;

static dio_status start(const example_context *context) {
    dio_sky_options evening = dio_sky_defaults();
    evening.sun_direction = (dio_vec3){0.8f, 0.26f, 0.35f};
    pad = dio_gamepad_defaults();
    TRY(dio_sky_create(context->gpu, &evening, &sky));
    TRY(dio_renderer_create(context->gpu, NULL, &renderer));
    TRY(dio_canvas_create(context->gpu, &canvas));
    TRY(dio_target_create(context->gpu, MAP_SIZE, MAP_SIZE, NULL, &map));
    TRY(build_town(&town));
    TRY(make_people());
    waypoint = context->variant == starts[0] ? 0 : context->variant == starts[1] ? 2 : 5;
    people->position = (dio_dvec3){route[waypoint].x, 0.1, route[waypoint].y};
    if (waypoint == 2) people->heading = 3.14, rig.yaw = 0.5;
    TRY(dio_raycaster_create(&solids));
    return dio_raycaster_update(solids, town.surfaces, SOLIDS, 0);
}

// Without a window the player strolls by itself: into the tavern and out, past the fire, and over the bridge.
static dio_vec2 stroll(double seconds) {
    dio_vec2 to_go = {route[waypoint].x - (float)people->position.x, route[waypoint].y - (float)people->position.z};
    if (hypotf(to_go.x, to_go.y) < 0.5f) waypoint = (waypoint + 1) % (sizeof route / sizeof *route);
    rig.yaw += 2 * seconds * remainder(people->heading + 3.1416 - rig.yaw, 6.2832);
    return to_go;
}

static dio_status read_controls(const example_context *context, double seconds, dio_vec2 *out_wish) {
    const dio_input *input = context->input;
    TRY(dio_gamepad_poll(context->window, DIO_ANY_GAMEPAD, &pad));
    if (dio_key_pressed(input, DIO_BUTTON_LEFT)) TRY(dio_window_set_pointer_locked(context->window, true));
    double look = input->pointer_locked ? 0.003 : 0, turn = 2.5 * seconds;
    double right = dio_key_held(input, 'D') - dio_key_held(input, 'A') + (double)pad.left_stick.x;
    double ahead = dio_key_held(input, 'W') - dio_key_held(input, 'S') + (double)pad.left_stick.y;
    *out_wish = (dio_vec2){(float)(right * cos(rig.yaw) - ahead * sin(rig.yaw)),
                           (float)(-right * sin(rig.yaw) - ahead * cos(rig.yaw))};
    return dio_orbit(&rig, -input->motion.x * look - pad.right_stick.x * turn,
                     input->motion.y * look - pad.right_stick.y * turn, NULL);
}

// The camera follows the player's head, and comes closer where a wall is in the way.
static dio_status follow_player(double aspect, double seconds, dio_camera *camera) {
    dio_dvec3 head = {people->position.x, people->position.y + 1.7, people->position.z};
    dio_vec3 back = {(float)sin(rig.yaw), (float)tan(rig.pitch), (float)cos(rig.yaw)};
    dio_ray_hit wall;
    TRY(dio_raycast(solids, (dio_world_ray){head, back, 4.3f}, NULL, &wall));
    rig.distance = fmin(rig.distance + 4 * seconds, wall.is_hit ? fmax(wall.distance - 0.3, 0.2) : 4);
    rig.target = (dio_vec3){(float)head.x, (float)head.y, (float)head.z};
    return dio_camera_follow_rig(camera, &rig, &lens, aspect);
}

// The minimap is the town from above. Its own id keeps its history apart.
static dio_status render_map(dio_frame frame, dio_scene scene) {
    const double half = (double)MAP_METRES / 2;
    dio_camera above = dio_camera_defaults();
    TRY(dio_look_at((dio_vec3){rig.target.x, 30, rig.target.z}, rig.target, (dio_vec3){0, 0, -1}, &above.view));
    TRY(dio_orthographic(&(dio_view_box){-half, half, -half, half, 1, 40}, &above.projection));
    scene.id = 1, scene.camera = &above, scene.surface_count = town.surface_count, scene.exposure = 2;
    return dio_renderer_render(renderer, frame, map, &scene, NULL);
}

static dio_status paint_hud(const dio_input *input) {
    const dio_rgba gold = {1, 0.6f, 0.1f, 1}, mint = {0.1f, 0.8f, 0.35f, 1};
    float side = fminf(MAP_SIZE, (float)input->height / input->scale / 3), zoom = side / (float)MAP_METRES;
    dio_rect corner = {(float)input->width / input->scale - side - 12, 12, side, side};
    TRY(dio_canvas_image(canvas, corner, dio_target_color(map, 0), NULL));
    TRY(dio_canvas_rect(canvas, corner, (dio_rect_style){{0}, 0, 2, gold}));
    TRY(dio_canvas_clip(canvas, &corner));
    int greeted = -1; // not counting the player
    for (const person *p = people; p <= people + VILLAGERS; p++) {
        dio_rect dot = {corner.x + side / 2 - 3 + zoom * ((float)p->position.x - rig.target.x),
                        corner.y + side / 2 - 3 + zoom * ((float)p->position.z - rig.target.z), 6, 6};
        TRY(dio_canvas_rect(canvas, dot, (dio_rect_style){.color = p->is_greeted ? mint : gold, .radius = 3}));
        greeted += p->is_greeted;
    }
    char line[64];
    (void)snprintf(line, sizeof line, "Greeted %d of %d", greeted, VILLAGERS);
    TRY(dio_canvas_clip(canvas, NULL));
    TRY(dio_canvas_rect(canvas, (dio_rect){12, 12, 156, 36}, (dio_rect_style){.color = {0, 0, 0, 0.7f}, .radius = 8}));
    return dio_canvas_text(canvas, (dio_vec2){24, 20}, line, NULL);
}

static dio_status draw(const example_context *context, dio_frame frame, const dio_camera *camera) {
    contents all = town;
    TRY(show_people(&all));
    dio_scene scene = dio_scene_defaults();
    scene.surfaces = all.surfaces, scene.surface_count = all.surface_count;
    scene.environment = dio_sky_environment(sky), scene.time = (float)now;
    TRY(render_map(frame, scene));
    TRY(dio_scene_apply_quality(&scene, DIO_QUALITY_REAL_TIME, context->gpu));
    scene.lights = all.lights, scene.light_count = LAMPS;
    scene.camera = camera, scene.backdrop = DIO_BACKDROP_ENVIRONMENT, scene.shadow_distance = 60, scene.bloom = 0.04f;
    scene.shadow_size = 1024;
    scene.fog_density = 0.006f, scene.fog_height = 12, scene.fog_albedo = (dio_rgb){0.9f, 0.9f, 0.9f};
    TRY(dio_renderer_render(renderer, frame, context->target, &scene, NULL));
    TRY(dio_canvas_clear(canvas));
    TRY(dio_canvas_on_screen(canvas, context->input->scale));
    TRY(paint_hud(context->input));
    return dio_canvas_draw(canvas, frame, context->target, NULL);
}

// Rehearses the game's frame, so that none of its pipelines is left to build, and meanwhile shows a word.
static dio_status load(const example_context *context, dio_frame frame, const dio_camera *camera) {
    dio_frame rehearsal;
    TRY(dio_rehearsal_begin(context->gpu, &rehearsal));
    dio_frame_fail(rehearsal, draw(context, rehearsal, camera));
    TRY(dio_rehearsal_end(rehearsal, &is_ready));
    TRY(dio_frame_begin_clear_pass(frame, context->target, (dio_rgba){0, 0, 0, 1}));
    TRY(dio_canvas_clear(canvas));
    TRY(dio_canvas_text(canvas, (dio_vec2){24, 20}, "Loading…", NULL));
    return dio_canvas_draw(canvas, frame, context->target, NULL);
}

static dio_status play(const example_context *context, dio_frame frame) {
    double seconds = is_ready ? fmin(context->clock.delta_time, 0.1) : 0;
    dio_vec2 wish = context->headless ? stroll(seconds) : (dio_vec2){0};
    dio_camera camera = dio_camera_defaults();
    if (!context->headless) TRY(read_controls(context, seconds, &wish));
    now += seconds;
    burn_fires(&town, now);
    TRY(move_people(solids, wish, now, seconds));
    TRY(follow_player(dio_target_aspect(context->target), seconds, &camera));
    return is_ready ? draw(context, frame, &camera) : load(context, frame, &camera);
}

static bool is_loading(void) {
    return !is_ready;
}

static void finish(void) {
    dio_raycaster_destroy(solids);
    free_people();
    free_town();
}

int main(int argc, char **argv) {
    const example game = {.name = "village",
                          .description = "Greet everyone. W, A, S and D walk; click, and the mouse looks round.",
                          .variants = starts,
                          .start = start,
                          .frame = play,
                          .is_loading = is_loading,
                          .finish = finish};
    return example_run(&game, argc, argv);
}
