// A renderer that has followed a random history of edits must draw what one draws that is given only the last scene.
#include "stage.h"

#include <string.h>

enum { SURFACES = 56, MATRICES = 3, COLLECTIONS = 3, VIEWS = 2, RENDERS_IN_A_FRAME = 3, STEPS = 24 };
enum { PIXELS = STAGE_SIZE * STAGE_SIZE };

typedef struct picture {
    dio_rgba colors[PIXELS];
    dio_pick picks[PIXELS];
} picture;

typedef struct canvas {
    dio_target target;
    dio_texture ids;
} canvas;

static uint32_t seed = 1;
static dio_mesh meshes[SURFACES];
static dio_mat4 matrices[SURFACES][MATRICES];
static dio_instances collections[COLLECTIONS];
static dio_camera cameras[VIEWS];

static uint32_t below(uint32_t limit) {
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % limit;
}

static float between(float low, float high) {
    return low + (high - low) * (float)below(1 << 20) / (1 << 20);
}

// Some are out of view, and some are mirrored.
static dio_mat4 any_world(float scale) {
    float x = between(-1.3F, 1.3F), y = between(-1.3F, 1.3F), z = between(-2, 2);
    dio_mat4 world = placed(x, y, z, scale);
    if (!below(4)) world.m[0] *= -1;
    return world;
}

static void add_instances(dio_instances collection, uint32_t count) {
    uint32_t total = dio_instances_count(collection) + count;
    if (total > dio_instances_capacity(collection)) assert_ok(dio_instances_grow(collection, total));
    for (uint32_t i = 0; i < count; i++) {
        dio_instance id;
        dio_mat4 world = any_world(count > 100 ? 0.01F : 0.08F);
        assert_ok(dio_instances_add(collection, NULL, 0, &id));
        assert_ok(dio_instances_set_world(collection, id, &world));
    }
}

static void edit_collection(dio_instances collection) {
    uint32_t count = dio_instances_count(collection), choice = below(4);
    if (!count || choice == 0) {
        add_instances(collection, below(6) ? 7 : 1020);
        return;
    }
    dio_instance id;
    dio_mat4 world = any_world(0.15F);
    assert_ok(dio_instances_id_at(collection, below(count), &id));
    assert_ok(choice == 1 ? dio_instances_remove(collection, id) : dio_instances_set_world(collection, id, &world));
}

static void reshape(dio_mesh mesh) {
    dio_mesh_data data = quad_data();
    data.index_count = below(2) ? 3 : 6;
    assert_ok(dio_mesh_update(mesh, &data));
}

static void edit_places(dio_surface *surface) {
    bool takes_collection = !below(3);
    surface->instances = takes_collection ? collections[below(COLLECTIONS)] : (dio_instances){0};
    surface->transform_count = takes_collection ? 0 : below(MATRICES + 1);
}

static void edit_surface(dio_surface *surface) {
    size_t own = surface->id - 1;
    dio_surface *other = &stage.surfaces[below(SURFACES)], copy = *surface;
    switch (below(10)) {
    case 0: surface->visible = !surface->visible; break;
    case 1: surface->cast_shadows = !surface->cast_shadows; break;
    case 2: surface->cull_instances = !surface->cull_instances; break;
    case 3: surface->origin.x = between(-0.3F, 0.3F); break;
    case 4: surface->mesh = meshes[below(SURFACES)]; break;
    case 5: stage.materials[own].base_color.g = between(0, 1); break;
    case 6: reshape(surface->mesh); break;
    case 7: edit_places(surface); break;
    case 8: *surface = *other, *other = copy; break;
    default: matrices[own][0] = any_world(0.15F); surface->transforms_version += surface->transforms_version != 0;
    }
}

static void edit_scene(void) {
    for (uint32_t left = below(4); left; left--) edit_surface(&stage.surfaces[below(SURFACES)]);
    if (below(2)) edit_collection(collections[below(COLLECTIONS)]);
    if (!below(6)) stage.scene.surface_count = SURFACES - below(20);
    if (!below(8)) stage.scene.occlusion_culling = !stage.scene.occlusion_culling;
}

static void build_scene(void) {
    dio_mesh_data quad = quad_data();
    for (size_t i = 0; i < SURFACES; i++) {
        add_matte(placed(0, 0, 0, 1), (dio_rgb){(float)i / (float)SURFACES, 0.5F, 1});
        for (size_t j = 0; j < MATRICES; j++) matrices[i][j] = any_world(0.15F);
        last_surface()->id = i + 1;
        last_surface()->mesh = meshes[i] = stage_mesh(&quad);
        last_surface()->transforms = matrices[i];
        last_surface()->transforms_version = i % 2;
    }
    for (size_t i = 0; i < COLLECTIONS; i++) {
        assert_ok(dio_instances_create(i ? 12 : 64, NULL, 0, &collections[i]));
        add_instances(collections[i], 5);
        stage.surfaces[i].instances = collections[i];
        stage.surfaces[i].transform_count = 0;
    }
    add_light(DIO_LIGHT_DIRECTIONAL, 2)->direction = (dio_vec3){0.2F, 0.1F, -1};
    stage.scene.shadows = true;
    stage.scene.shadow_size = 128;
    cameras[0] = stage.camera;
    use_perspective(30, DIO_DEPTH_ZERO_TO_ONE);
    cameras[1] = stage.camera;
}

static canvas make_canvas(void) {
    canvas made = {stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1), {0}};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_UINT;
    assert_ok(dio_texture_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, &made.ids));
    return made;
}

static void read_canvas(canvas from, picture *out) {
    assert_ok(dio_texture_read_colors(dio_target_color(from.target, 0), NULL, out->colors, PIXELS));
    assert_ok(dio_texture_read(from.ids, NULL, out->picks, sizeof out->picks));
}

// The views are side by side, and of different widths.
static void draw_views(dio_renderer renderer, dio_frame frame, canvas to, size_t first, size_t count) {
    dio_render_view views[VIEWS];
    for (size_t i = 0; i < VIEWS; i++) {
        views[i] = dio_render_view_defaults();
        views[i].camera = &cameras[i];
        views[i].target = to.target;
        views[i].outputs[DIO_OUTPUT_ID] = to.ids;
        views[i].viewport = (dio_viewport){i ? 20 : 0, 0, i ? STAGE_SIZE - 20 : 20, STAGE_SIZE};
    }
    assert_ok(dio_renderer_render_views(renderer, frame, &stage.scene, &views[first], count, 0, NULL));
}

// Each view alone, with nothing retained.
static void draw_afresh(dio_renderer renderer, canvas to, picture *out) {
    for (size_t i = 0; i < VIEWS; i++) {
        dio_frame frame = begin_frame();
        draw_views(renderer, frame, to, i, 1);
        assert_ok(dio_frame_submit(frame));
        dio_renderer_destroy_frame(renderer, 0);
    }
    read_canvas(to, out);
}

static void assert_canvas(canvas drawn, const picture *expected, int step, uint32_t render_index) {
    static picture actual;
    read_canvas(drawn, &actual);
    size_t covered = 0, wrong = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        dio_rgba a = actual.colors[i], b = expected->colors[i];
        covered += b.a > 0;
        wrong += fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b) > 0.01F ||
                 memcmp(&actual.picks[i], &expected->picks[i], sizeof(dio_pick)) != 0;
    }
    assert_true(covered > PIXELS / 10);
    if (wrong) fail_msg("step %d, render %u of its frame: %zu pixels differ", step, render_index, wrong);
}

// A frame has up to three renders, with edits between them, and may be cancelled.
static void edits_leave_no_trace(void **state) {
    static picture expected[RENDERS_IN_A_FRAME];
    canvas canvases[RENDERS_IN_A_FRAME + 1];
    for (size_t i = 0; i <= RENDERS_IN_A_FRAME; i++) canvases[i] = make_canvas();
    dio_renderer fresh;
    assert_ok(dio_renderer_create(stage.gpu, NULL, &fresh));
    build_scene();
    for (int step = 0; step < STEPS; step++) {
        uint32_t count = below(2) ? 1 : 1 + below(RENDERS_IN_A_FRAME);
        bool is_cancelled = !below(4);
        dio_frame frame = begin_frame();
        for (uint32_t i = 0; i < count; i++) {
            edit_scene();
            if (!is_cancelled) draw_afresh(fresh, canvases[RENDERS_IN_A_FRAME], &expected[i]);
            draw_views(stage.renderer, frame, canvases[i], 0, VIEWS);
        }
        if (is_cancelled) dio_frame_cancel(frame);
        if (!is_cancelled) assert_ok(dio_frame_submit(frame));
        for (uint32_t i = 0; i < count && !is_cancelled; i++) assert_canvas(canvases[i], &expected[i], step, i);
    }
    dio_renderer_destroy(fresh);
    for (size_t i = 0; i <= RENDERS_IN_A_FRAME; i++) dio_texture_destroy(canvases[i].ids);
    for (size_t i = 0; i < COLLECTIONS; i++) dio_instances_destroy(collections[i]);
}

STAGE_MAIN(STAGE_TEST(edits_leave_no_trace))
