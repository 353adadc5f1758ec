// dio_renderer_cast_views: check everything, bring the scene and its trees up to date, and dispatch.
#include "base/error.h"
#include "base/options.h"
#include "render/cast/kernels.h"
#include "render/renderer.h"

enum { MOST_VIEWS = 65535, MOST_SIDE = 1 << 16, MOST_OBJECTS = 1 << 24 };

DIO_DEFINE_DEFAULTS(dio_cast_options, dio_cast, reserved, .row_count = DIO_ALL);

size_t dio_cast_pixel_size(dio_cast_output output) {
    static const uint8_t words[DIO_CAST_OUTPUT_COUNT] = {1, 4, 1, 3, 3, 3, 1, sizeof(dio_cast_hit) / 4};
    return (unsigned)output < DIO_CAST_OUTPUT_COUNT ? words[output] * sizeof(uint32_t) : 0;
}

// ---- Checks ----

static dio_status check_device(const dio_gpu_info *device) {
    if (device->has_compute && device->has_storage && device->adapter.backend != DIO_BACKEND_WEBGPU) return DIO_OK;
    return dio_fail_with_fix(DIO_UNSUPPORTED, "renderer", "Use another adapter or back end.",
                             "casting views needs compute shaders outside a browser, and this is %s on the %s back end",
                             device->adapter.name, dio_backend_name(device->adapter.backend));
}

static dio_status check_counts(dio_cast_options *options) {
    if (!options->view_count || options->view_count > MOST_VIEWS) {
        return dio_fail(DIO_ARGUMENT, "options.view_count", "is %u, not from 1 to %d", options->view_count, MOST_VIEWS);
    }
    if (!options->width || options->width > MOST_SIDE || options->height > MOST_SIDE) {
        return dio_fail(DIO_ARGUMENT, "options", "a view's sides must be from 1 to %d pixels", MOST_SIDE);
    }
    if (options->first_row >= options->height || !options->row_count) {
        return dio_fail(DIO_ARGUMENT, "options.first_row", "leaves none of the %u rows", options->height);
    }
    options->row_count = DIO_MIN(options->row_count, options->height - options->first_row);
    if (options->object_count > MOST_OBJECTS || options->moved_count > options->object_count) {
        return dio_fail(DIO_ARGUMENT, "options.object_count", "must be from `moved_count` to %d", MOST_OBJECTS);
    }
    DIO_REQUIRE(options->views);
    if (options->object_count) DIO_REQUIRE(options->object_ids);
    if (options->moved_count) DIO_REQUIRE(options->moved_objects);
    if (options->moved_count) DIO_REQUIRE(options->moves);
    return DIO_OK;
}

static dio_status check_buffers(const dio_cast_options *options) {
    const uint32_t colors = 1U << DIO_CAST_COLOR | 1U << DIO_CAST_FLOAT_COLOR;
    if (options->outputs >> DIO_CAST_OUTPUT_COUNT || (options->outputs & colors) == colors) {
        return dio_fail(DIO_ARGUMENT, "options.outputs",
                        "must name outputs of dio_cast_output, and one colour at most");
    }
    uint64_t pixels = (uint64_t)options->width * options->row_count * options->view_count;
    uint64_t room = dio_buffer_size(options->pixels);
    for (int i = 0; i < DIO_CAST_OUTPUT_COUNT; i++) {
        uint64_t offset = options->offsets[i], size = pixels * dio_cast_pixel_size((dio_cast_output)i);
        if (!(options->outputs >> i & 1) || (offset % 4 == 0 && offset <= room && size <= room - offset)) continue;
        return dio_fail(DIO_ARGUMENT, DIO_PATH("options.offsets[%d]", i),
                        "must be a multiple of 4, and leave %llu bytes of `pixels`", (unsigned long long)size);
    }
    uint64_t tallies = (uint64_t)options->view_count * options->object_count * DIO_TALLY_KINDS * sizeof(dio_cast_tally);
    if (!options->tallies.id || dio_buffer_size(options->tallies) >= tallies) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "options.tallies", "must have %llu bytes", (unsigned long long)tallies);
}

// ---- The uniform ----

static void describe_light(const dio_render *render, const dio_bound_environment *bound, dio_cast_uniform *out) {
    const dio_scene *scene = &render->given.scene;
    const dio_environment *environment = &render->given.environment;
    const dio_rgba color = scene->background;
    out->sky = bound->sky;
    out->sky.intensity = environment->texture_scale;
    out->sheen_levels = bound->sheen_levels;
    out->sun_radius = bound->sun.radius;
    out->sun_direction = dio_normalize3(environment->sun_direction);
    out->sun_illuminance = environment->sun_illuminance;
    out->has_shadows = scene->shadows;
    out->background = (dio_rgba){color.r * color.a, color.g * color.a, color.b * color.a, color.a};
    if (scene->backdrop == DIO_BACKDROP_EXACT_COLOR) out->backdrop = DIO_CAST_BACKDROP_EXACT;
    if (scene->backdrop == DIO_BACKDROP_ENVIRONMENT && bound->is_present) {
        out->backdrop = bound->panorama.id ? DIO_CAST_BACKDROP_PANORAMA : DIO_CAST_BACKDROP_CUBE;
    }
    out->shows_sky =
        bound->is_present && (scene->glass_shows_environment || scene->backdrop == DIO_BACKDROP_ENVIRONMENT);
}

// The plan of a view with no target says what the automatic tone map and encoding come to.
static dio_status describe_color(const dio_render *render, const dio_cast_options *options, dio_cast_uniform *out) {
    dio_checked_view view = {0};
    dio_plan plan;
    bool is_float = options->outputs & 1U << DIO_CAST_FLOAT_COLOR;
    view.target.formats[0] = is_float ? DIO_FORMAT_RGBA32_FLOAT : DIO_FORMAT_RGBA8_UNORM;
    DIO_TRY(dio_make_plan(&render->given, &view, &render->context.call, &plan));
    out->samples = render->given.scene.samples;
    out->filter_width = fmaxf(powf((float)out->samples, -0.75F), 0.125F); // as the rasterisers bias their mips
    out->tone_map = (uint32_t)plan.tone_map;
    out->encoding = out->mean_encoding = (uint32_t)plan.encoding;
    if (plan.is_for_display && plan.encoding == DIO_ENCODING_LINEAR) out->mean_encoding = DIO_ENCODING_SRGB;
    out->keeps_unlit = plan.keeps_unlit;
    return DIO_OK;
}

static dio_cast_uniform uniform_of(const dio_cast_options *options) {
    dio_cast_uniform uniform = {.width = options->width,
                                .height = options->height,
                                .first_row = options->first_row,
                                .row_count = options->row_count,
                                .object_count = options->object_count,
                                .moved_count = (uint32_t)options->moved_count,
                                .outputs = options->outputs,
                                .has_tallies = options->tallies.id && options->object_count,
                                .axes_sign = options->opengl_axes ? -1 : 1};
    for (size_t i = 0; i < DIO_CAST_OUTPUT_COUNT; i++) uniform.offsets[i] = (uint32_t)(options->offsets[i] / 4);
    return uniform;
}

// ---- The call ----

static void release_state(void *object) {
    dio_cast_state *state = object;
    dio_forest_free(&state->forest);
    dio_free(state->lights.placed.items);
    dio_free(state->moved.items);
    dio_buffer_destroy(state->sums);
    dio_buffer_destroy(state->sights);
    dio_buffer_destroy(state->no_tallies);
}

static dio_status cast_scene(dio_render *render, dio_retained_scene *scene, const dio_cast_options *options) {
    static const dio_state_kind state_kind = {sizeof(dio_cast_state), release_state, false};
    const dio_render_call *call = &render->context.call;
    const dio_scene *given = &render->given.scene;
    dio_ray_scene *rays = NULL;
    DIO_TRY(dio_frame_set_label(call->frame, "cast"));
    DIO_TRY(dio_scene_update(scene, &render->renderer->store, call, given, (dio_scene_needs){0}));
    DIO_TRY(dio_update_rays_of(scene, call, &(dio_world_needs){.eye = options->views[0].eye, .pose_reach = INFINITY},
                               &render->stats.trace, &rays));
    dio_cast_state *state = dio_state_of(&scene->states, &state_kind);
    if (!state) return DIO_OUT_OF_MEMORY;

    dio_casting job = {call, given, options, state, &rays->world, &scene->table, uniform_of(options)};
    const dio_cast_sources sources = {&render->context, rays,
                                      given->shadows ? &render->environment_without_sun : &render->environment,
                                      &render->renderer->store};
    describe_light(render, sources.environment, &job.uniform);
    DIO_TRY(describe_color(render, options, &job.uniform));
    DIO_TRY(dio_fill_cast_table(&job));
    DIO_TRY(dio_dispatch_casts(&job, &sources));
    return dio_frame_set_label(call->frame, NULL);
}

static dio_status cast_views(dio_renderer handle, dio_frame frame, const dio_scene *scene,
                             const dio_cast_options *given) {
    dio_renderer_state *renderer = dio_renderer_state_of(handle);
    if (!renderer) return DIO_HANDLE;
    dio_cast_options options = dio_cast_defaults();
    dio_render render;
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_TRY(check_device(&renderer->device));
    DIO_TRY(check_counts(&options));
    DIO_TRY(check_buffers(&options));
    DIO_TRY(dio_begin_render(renderer, frame, scene, &render));
    dio_scene_state *state = dio_table_get_or_add(&renderer->scenes, render.given.scene.id, sizeof *state);
    if (state) state->last_frame = frame;
    return state ? cast_scene(&render, &state->retained, &options) : DIO_OUT_OF_MEMORY;
}

dio_status dio_renderer_cast_views(dio_renderer renderer, dio_frame frame, const dio_scene *scene,
                                   const dio_cast_options *options) {
    return dio_stick_to_frame(frame, cast_views(renderer, frame, scene, options));
}
