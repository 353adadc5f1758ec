// A HUD, a minimap, name tags and a sign over a scene, and a ray cast that finds what is under the pointer.
#include "stage.h"

#include <diorama/canvas.h>
#include <diorama/color.h>
#include <diorama/raycast.h>

#include <math.h>
#include <stdio.h>

enum { FLOOR, PAWNS, SURFACES, PAWN_COUNT = 5, MAP_SIZE = 128 };

static const char *const names[PAWN_COUNT] = {"Åsa", "Zoë", "Σοφία", "Дмитрий", "Łukasz"};
static const dio_rgba panel = {0.005f, 0.006f, 0.01f, 0.8f}, gold = {1, 0.6f, 0.1f, 1}, mint = {0.1f, 0.8f, 0.35f, 1};

static example_stage stage = {.lens = {40, 0.1, 100},
                              .rig = {.target = {0, 0.6f, 0}, .yaw = 0.4, .pitch = 0.4, .distance = 9}};
static dio_mat4 floor_place = {{9, 0, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0, 0, 0, 1}}, pawn_places[PAWN_COUNT];
static dio_material materials[SURFACES];
static dio_surface surfaces[SURFACES];
static dio_raycaster raycaster;
static dio_canvas canvas;
static dio_target map;

static dio_status start(const example_context *context) {
    for (int i = 0; i < SURFACES; i++) {
        materials[i] = dio_material_defaults();
        materials[i].base_color = dio_with_alpha(dio_srgb_hex(i == FLOOR ? 0x4a5568 : 0xd9603b), 1);
        materials[i].metallic = 0, materials[i].roughness = 0.6f;
        surfaces[i] = dio_surface_defaults();
        surfaces[i].material = &materials[i];
        surfaces[i].transforms = i == FLOOR ? &floor_place : pawn_places;
        surfaces[i].transform_count = i == FLOOR ? 1 : PAWN_COUNT;
        TRY(dio_mesh_named(i == FLOOR ? "plane" : "sphere", &surfaces[i].mesh));
    }
    TRY(dio_raycaster_create(&raycaster));
    TRY(dio_canvas_create(context->gpu, &canvas));
    TRY(dio_target_create(context->gpu, MAP_SIZE, MAP_SIZE, NULL, &map));
    return example_stage_start(context, &stage);
}

static void move_pawns(double time) {
    for (int i = 0; i < PAWN_COUNT; i++) {
        double angle = time / 4 + i * 6.2832 / (double)PAWN_COUNT;
        pawn_places[i] = (dio_mat4)DIO_MAT4_IDENTITY;
        pawn_places[i].m[12] = (float)(2.5 * sin(angle));
        pawn_places[i].m[13] = 0.5f;
        pawn_places[i].m[14] = (float)(2.5 * cos(angle));
    }
}

// The minimap is the same scene from above. Its own id keeps its shadows and its history apart.
static dio_status render_map(dio_frame frame, dio_scene scene) {
    dio_camera above = dio_camera_defaults();
    TRY(dio_look_at((dio_vec3){0, 10, 0}, (dio_vec3){0, 0, 0}, (dio_vec3){0, 0, -1}, &above.view));
    TRY(dio_orthographic(&(dio_view_box){-4, 4, -4, 4, 1, 20}, &above.projection));
    scene.id = 1, scene.camera = &above, scene.environment = &stage.studio, scene.msaa = true;
    return dio_renderer_render(stage.renderer, frame, map, &scene, NULL);
}

// ---- In the world ----

static dio_status paint_floor(void) {
    dio_text_style style = dio_text_style_defaults();
    style.size = 0.6f, style.anchor = (dio_vec2){0.5f, 0.5f}, style.color = gold;
    TRY(dio_canvas_on_plane(canvas, (dio_dvec3){0, 0.01, 0}, (dio_vec3){1, 0, 0}, (dio_vec3){0, 0, 1}));
    TRY(dio_canvas_rect(canvas, (dio_rect){-2.5f, -2.5f, 5, 5}, (dio_rect_style){{0}, 2.5f, 0.06f, gold}));
    return dio_canvas_text(canvas, (dio_vec2){0, 0}, "The Round\nTable", &style);
}

static dio_status paint_tag(int pawn, float scale, bool is_chosen) {
    const float *place = &pawn_places[pawn].m[12];
    dio_text_style style = dio_text_style_defaults();
    style.anchor = (dio_vec2){0.5f, 1}, style.outline = 1.5f;
    if (is_chosen) style.color = gold;
    TRY(dio_canvas_on_billboard(canvas, (dio_dvec3){place[0], 1.15, place[2]}, scale, DIO_BILLBOARD_PIXELS));
    TRY(dio_canvas_text(canvas, (dio_vec2){0, -8}, names[pawn], &style));
    TRY(dio_canvas_rect(canvas, (dio_rect){-24, -6, 48, 6}, (dio_rect_style){.color = panel, .radius = 3}));
    return dio_canvas_rect(canvas, (dio_rect){-23, -5, 46 - 8 * (float)pawn, 4},
                           (dio_rect_style){.color = mint, .radius = 2});
}

static dio_status paint_normal(const dio_ray_hit *hit, float scale) {
    dio_dvec3 at = hit->position, tip = {at.x + hit->normal.x, at.y + hit->normal.y, at.z + hit->normal.z};
    return dio_canvas_world_line(canvas, at, tip, 3 * scale, mint);
}

// ---- On the screen ----

static dio_status paint_hud(const dio_input *input, const char *pointed_at, float distance) {
    char line[96];
    (void)snprintf(line, sizeof line, distance > 0 ? "%s · %.1f m" : "%s", pointed_at, (double)distance);
    dio_vec2 size;
    TRY(dio_canvas_on_screen(canvas, input->scale));
    TRY(dio_canvas_measure_text(canvas, line, NULL, &size));
    TRY(dio_canvas_rect(canvas, (dio_rect){12, 12, ceilf(size.x) + 24, 36},
                        (dio_rect_style){.color = panel, .radius = 8}));
    TRY(dio_canvas_text(canvas, (dio_vec2){24, 20}, line, NULL));

    float side = fminf(MAP_SIZE, (float)input->height / input->scale / 3);
    dio_rect corner = {(float)input->width / input->scale - side - 12, 12, side, side};
    dio_image_style round = dio_image_style_defaults();
    round.radius = side / 2, round.premultiplied = true;
    TRY(dio_canvas_image(canvas, corner, dio_target_color(map, 0), &round));
    return dio_canvas_rect(canvas, corner, (dio_rect_style){{0}, side / 2, 2, gold});
}

static dio_status draw(const example_context *context, dio_frame frame) {
    const dio_input *input = context->input;
    dio_scene scene = dio_scene_defaults();
    scene.surfaces = surfaces, scene.surface_count = SURFACES;
    move_pawns(context->clock.time);
    TRY(render_map(frame, scene));
    TRY(example_stage_render(context, &stage, frame, scene));

    dio_camera camera = dio_camera_defaults();
    dio_world_ray ray;
    dio_ray_hit hit;
    TRY(dio_camera_follow_rig(&camera, &stage.rig, &stage.lens, dio_target_aspect(context->target)));
    TRY(dio_camera_ray(&camera, input->pointer, (dio_vec2){(float)input->width, (float)input->height}, &ray));
    TRY(dio_raycaster_update(raycaster, surfaces, SURFACES, 0));
    TRY(dio_raycast(raycaster, ray, NULL, &hit));
    int chosen = hit.pick.surface_number == PAWNS + 1 ? (int)hit.pick.instance : -1;

    TRY(dio_canvas_clear(canvas));
    TRY(paint_floor());
    if (hit.is_hit) TRY(paint_normal(&hit, input->scale));
    for (int i = 0; i < PAWN_COUNT; i++) TRY(paint_tag(i, input->scale, i == chosen));
    TRY(paint_hud(input, chosen >= 0 ? names[chosen] : hit.is_hit ? "The floor" : "Point at something", hit.distance));
    return dio_canvas_draw(canvas, frame, context->target, &camera);
}

static void finish(void) {
    dio_raycaster_destroy(raycaster);
    for (int i = 0; i < SURFACES; i++) dio_mesh_destroy(surfaces[i].mesh);
}

int main(int argc, char **argv) {
    const example program = {.name = "hud",
                             .description = "Text and shapes on the screen and in the world, and a ray cast.",
                             .depth_format = DIO_FORMAT_DEPTH32_FLOAT,
                             .start = start,
                             .frame = draw,
                             .finish = finish};
    return example_run(&program, argc, argv);
}
