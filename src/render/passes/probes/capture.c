#include "render/passes/probes/capture.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/draw/variants.h"
#include "render/passes/culling/culling.h"

#include <string.h>

enum { FACE = DIO_PROBE_FACE_SIZE, ROW_WIDTH = 6 * FACE, BOUNCES = 6 };

static const float near_plane = 0.02F; // in the probe's units

// As Capture in shaders/probes/capture.wgsl.
typedef struct capture_uniform {
    dio_vec3 position;
    float unit;
    dio_vec2 planes;
    uint32_t light_count, index;
} capture_uniform;

typedef struct capture {
    const dio_pass_context *context;
    const dio_pass_view *view;
    capture_uniform uniform;
    dio_surface_pass lit; // each step binds its results here, for the later ones
} capture;

// ---- The G-buffer ----

// As directionOnFace in shaders/probes/layout.wgsl. It keeps the view's eye, as a shadow map does.
static dio_status aim_face(const capture *c, uint32_t face, dio_viewpoint *out) {
    size_t ahead = face / 2, across = (ahead + 1) % 3, down = (ahead + 2) % 3;
    float side = face % 2 ? -1 : 1, nearest = c->uniform.planes.x * c->uniform.unit;
    float farthest = c->uniform.planes.y * c->uniform.unit, share = nearest / (farthest - nearest), forward[3] = {0};
    const float position[] = {c->uniform.position.x, c->uniform.position.y, c->uniform.position.z};
    const struct {
        size_t axis;
        float scale, constant;
    } rows[] = {{across, side, 0}, {down, -1, 0}, {ahead, -side * share, share * farthest}, {ahead, side, 0}};
    forward[ahead] = side;
    *out = (dio_viewpoint){
        .eye = c->view->centred.eye, .forward = {forward[0], forward[1], forward[2]}, .is_reversed = true};
    for (size_t row = 0; row < 4; row++) {
        out->view_projection.m[4 * rows[row].axis + row] = rows[row].scale;
        out->view_projection.m[12 + row] = rows[row].constant - rows[row].scale * position[rows[row].axis];
    }
    return dio_frustum_from_matrix(&out->view_projection, DIO_DEPTH_REVERSED, &out->frustum);
}

static dio_status confine_to(dio_frame frame, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    return dio_frame_set_viewport(frame, (float)x, (float)y, (float)width, (float)height, 0, 1);
}

static dio_status draw_face(const capture *c, dio_target gbuffer, uint32_t face) {
    const dio_pass_view *view = c->view;
    dio_draw_list *list = &view->workspace->casters;
    dio_viewpoint viewpoint;
    DIO_TRY(aim_face(c, face, &viewpoint));
    dio_list_request request = {
        .viewpoint = &viewpoint, .has_unseen = true, .camera = &view->centred, .height = view->height};
    DIO_TRY(dio_draw_list_build(list, view->scene, &request));
    if (view->scene->culled.groups.count) {
        DIO_TRY(dio_cull_casters(c->context, view, &viewpoint, &list->visible_instances));
        DIO_TRY(dio_resume_pass(c->context, gbuffer));
    }
    dio_surface_pass pass = dio_unlit_pass(c->context, view, DIO_WRITE_GBUFFER);
    pass.key.is_reversed = true;
    pass.is_mirrored = false;
    pass.uniform.lod_bias = 0;
    dio_describe_viewpoint(&pass.uniform, &viewpoint);
    DIO_TRY(confine_to(c->context->call.frame, face * FACE, 0, FACE, FACE));
    return dio_draw_batches(c->context, &pass, list, dio_queue_range(list, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE), NULL);
}

static dio_status draw_gbuffer(capture *c) {
    static const dio_rgba nothing[3];
    static const dio_target_desc desc = {
        .width = ROW_WIDTH,
        .height = FACE,
        .formats = {DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_RGBA16_FLOAT},
        .depth_format = DIO_FORMAT_DEPTH32_FLOAT};
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_colors = nothing;
    pass.clear_color_count = DIO_COUNT_OF(nothing);
    pass.clear_depth = 0;
    dio_target gbuffer;
    DIO_TRY(dio_pool_target(c->context->pool, &desc, &gbuffer));
    DIO_TRY(dio_frame_begin_pass(c->context->call.frame, gbuffer, &pass));
    for (uint32_t face = 0; face < 6; face++) DIO_TRY(draw_face(c, gbuffer, face));
    dio_bind(&c->lit, DIO_RESOURCE("normalRoughness", dio_target_color(gbuffer, 0)));
    dio_bind(&c->lit, DIO_RESOURCE("baseMetallic", dio_target_color(gbuffer, 1)));
    dio_bind(&c->lit, DIO_RESOURCE("emissiveOcclusion", dio_target_color(gbuffer, 2)));
    dio_bind(&c->lit, DIO_RESOURCE("depth", dio_target_depth(gbuffer)));
    return DIO_OK;
}

// ---- Light ----

static dio_status draw_step(const capture *c, const char *entry) {
    return dio_draw_lighting_effect(c->context, "diorama/probes/capture", entry, &c->lit,
                                    DIO_VALUES(dio_bytes("capture", &c->uniform, sizeof c->uniform)));
}

// Draws into new textures, which later steps then know by the `names`. Those end with NULL.
static dio_status run_step(capture *c, const char *entry, uint32_t width, uint32_t height, const char *const *names) {
    dio_target_desc desc = {.width = width, .height = height};
    for (size_t i = 0; names[i]; i++) desc.formats[i] = DIO_FORMAT_RGBA16_FLOAT;
    dio_target target;
    DIO_TRY(dio_pool_target(c->context->pool, &desc, &target));
    DIO_TRY(dio_begin_covering_pass(c->context, target));
    DIO_TRY(draw_step(c, entry));
    for (uint32_t i = 0; names[i]; i++) dio_bind(&c->lit, DIO_RESOURCE(names[i], dio_target_color(target, i)));
    return DIO_OK;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static dio_value renamed(const dio_surface_pass *pass, const char *name, const char *new_name) {
    size_t i = 0;
    while (strcmp(pass->bindings[i].name, name) != 0) i++;
    return dio_resource(new_name, pass->bindings[i].resource);
}

// This step alone reads the surfels of the other probes.
static dio_status borrow_light(capture *c) {
    capture others = *c;
    dio_bind(&others.lit, renamed(&c->lit, "surfelPlaces", "ownPlaces"));
    dio_bind(&others.lit, renamed(&c->lit, "surfelAreas", "ownAreas"));
    dio_bind_probes(&others.lit, c->view->probes);
    DIO_TRY(run_step(&others, "borrow", DIO_PROBE_SURFELS, 1, NAMES("borrowedIrradiances")));
    dio_bind(&c->lit, renamed(&others.lit, "borrowedIrradiances", "borrowedIrradiances"));
    return DIO_OK;
}

static dio_status solve_light(capture *c) {
    DIO_TRY(run_step(c, "lightTexel", ROW_WIDTH, FACE, NAMES("directLight", "normals")));
    DIO_TRY(run_step(c, "reduce", DIO_PROBE_SURFELS, 1,
                     NAMES("surfelPlaces", "surfelAreas", "surfelDirectLights", "surfelAlbedos")));
    DIO_TRY(run_step(c, "placeSurfel", DIO_PROBE_SURFELS, 1, NAMES("surfelPlaces", "surfelLights")));
    DIO_TRY(borrow_light(c));
    for (int i = 0; i < BOUNCES; i++) {
        DIO_TRY(run_step(c, "bounce", DIO_PROBE_SURFELS, 1, NAMES("surfelLights", "surfelIrradiances")));
    }
    return DIO_OK;
}

// ---- What is kept ----

static dio_status create_textures(dio_probe_plan *plan, dio_gpu gpu) {
    static const dio_format half = DIO_FORMAT_RGBA16_FLOAT;
    dio_target_desc surfels = {.width = DIO_PROBE_SURFELS, .height = DIO_MOST_PROBES, .formats = {half, half, half}};
    dio_target_desc pictures = {.width = ROW_WIDTH + 1, .height = FACE * DIO_MOST_PROBES, .formats = {half}};
    if (!plan->surfels.id) DIO_TRY(dio_create_target(gpu, &surfels, &plan->surfels));
    return plan->pictures.id ? DIO_OK : dio_create_target(gpu, &pictures, &plan->pictures);
}

// Into the probe's own rows.
static dio_status keep(const capture *c, const char *entry, dio_target target, uint32_t width, uint32_t rows) {
    DIO_TRY(dio_resume_pass(c->context, target));
    DIO_TRY(confine_to(c->context->call.frame, 0, c->uniform.index * rows, width, rows));
    return draw_step(c, entry);
}

void dio_bind_probes(dio_surface_pass *pass, const dio_probe_plan *plan) {
    static const char *const names[] = {"surfelPlaces", "surfelAreas", "surfelLights"};
    for (uint32_t i = 0; i < DIO_COUNT_OF(names); i++) {
        dio_bind(pass, DIO_RESOURCE(names[i], dio_target_color(plan->surfels, i)));
    }
    dio_bind(pass, DIO_RESOURCE("probePictures", dio_target_color(plan->pictures, 0)));
}

dio_status dio_capture_probe(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting) {
    dio_probe_plan *plan = view->probes;
    const dio_probe *probe = plan->to_draw;
    dio_vec3 position = dio_relative_to_eye(&view->centred, probe->position, (dio_vec3){0});
    float far_plane = fmaxf(1.01F * (plan->reach + dio_length3(position)) / probe->unit, 1);
    capture c = {context,
                 view,
                 {position,
                  probe->unit,
                  {near_plane, far_plane},
                  (uint32_t)view->workspace->lights.placed.count,
                  (uint32_t)(probe - plan->probes)},
                 dio_lit_pass(context, view, &(dio_lighting){.shadow_atlas = lighting->shadow_atlas})};
    c.lit.key.has_sun = c.lit.key.has_fog = false; // a surfel is far wider than the edge of a shadow
    c.lit.uniform.shadow_softness = 0;
    DIO_TRY(create_textures(plan, context->call.gpu));
    DIO_TRY(draw_gbuffer(&c));
    DIO_TRY(solve_light(&c));
    DIO_TRY(keep(&c, "keepSurfel", plan->surfels, DIO_PROBE_SURFELS, 1));
    return keep(&c, "keepPicture", plan->pictures, ROW_WIDTH + 1, FACE);
}
