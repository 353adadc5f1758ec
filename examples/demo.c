// The picture at the top of the README: a room that the sun lights through its windows. Nothing is baked, and no probe
// or fill light is placed. All that is not in the sun is lit by what bounces, and by the sky and a lamp.
#include "stage.h"

#include <diorama/quality.h>

typedef enum finish {
    PLASTER,
    CLAY,
    FLOOR,
    OAK,
    IRON,
    BRASS,
    MIRROR,
    TEAL,
    MUSTARD,
    LINEN,
    LEAF,
    LAMP,
    FINISHES
} finish;
typedef enum shape { BOX, BALL, POST, SHAPES } shape;
enum { MOST_PIECES = 256 };

static const struct {
    uint32_t color;
    float roughness, metallic;
} finishes[FINISHES] = {
    [PLASTER] = {0xe9e4da, 0.9f, 0}, [CLAY] = {0xc4603c, 0.9f, 0},  [FLOOR] = {0xb9a995, 0.17f, 0},
    [OAK] = {0xa8733f, 0.45f, 0},    [IRON] = {0x26282b, 0.5f, 0},  [BRASS] = {0xffd796, 0.15f, 1},
    [MIRROR] = {0xf4f6f6, 0, 1},     [TEAL] = {0x1f7f86, 0.85f, 0}, [MUSTARD] = {0xe0a526, 0.85f, 0},
    [LINEN] = {0xf1ede4, 0.95f, 0},  [LEAF] = {0x4a7d3a, 0.55f, 0}, [LAMP] = {0xffffff, 0.5f, 0},
};

static dio_lens lens = {.fov = 52, .near_plane = 0.05, .far_plane = 100};
static dio_orbit_rig rig = {.target = {-0.4f, 1.4f, -0.8f}, .yaw = 0.46, .pitch = 0.02, .distance = 4.9};
static dio_renderer renderer;
static dio_mesh meshes[SHAPES];
static dio_material materials[FINISHES];
static dio_mat4 worlds[MOST_PIECES];
static dio_surface surfaces[MOST_PIECES];
static size_t piece_count;

// A piece that fills the box between two corners.
static void put(shape form, finish look, dio_vec3 low, dio_vec3 high) {
    worlds[piece_count] = (dio_mat4){{high.x - low.x, 0, 0, 0, 0, high.y - low.y, 0, 0, 0, 0, high.z - low.z, 0,
                                      (low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2, 1}};
    dio_surface *surface = &surfaces[piece_count];
    *surface = dio_surface_defaults();
    surface->mesh = meshes[form];
    surface->material = &materials[look];
    surface->transforms = &worlds[piece_count++];
    surface->transform_count = 1;
}

static void block(finish look, float x0, float x1, float y0, float y1, float z0, float z1) {
    put(BOX, look, (dio_vec3){x0, y0, z0}, (dio_vec3){x1, y1, z1});
}

static void stand(shape form, finish look, float x, float y, float z, float width, float height) {
    put(form, look, (dio_vec3){x - width / 2, y, z - width / 2}, (dio_vec3){x + width / 2, y + height, z + width / 2});
}

static void build_walls(void) {
    block(FLOOR, -4.3f, 4.3f, -0.3f, 0, -3.8f, 4.8f);
    block(PLASTER, -4.3f, 4.3f, 3.6f, 3.9f, -3.8f, 4.8f);
    block(CLAY, -4.3f, 4.3f, 0, 3.6f, -3.8f, -3.5f);
    block(PLASTER, -4.3f, 4.3f, 0, 3.6f, 4.5f, 4.8f);
    block(PLASTER, 4, 4.3f, 0, 3.6f, -3.5f, 4.5f);
    block(PLASTER, -4.3f, -4, 0, 0.45f, -3.5f, 4.5f);
    block(PLASTER, -4.3f, -4, 3.15f, 3.6f, -3.5f, 4.5f);
    block(PLASTER, -4.3f, -4, 0.45f, 3.15f, 3.7f, 4.5f);
    for (int bay = 0; bay < 3; bay++) {
        float z = -3.5f + 2.4f * (float)bay;
        block(PLASTER, -4.3f, -4, 0.45f, 3.15f, z, z + 0.8f);
        block(OAK, -4, 4, 3.38f, 3.6f, z + 0.3f, z + 0.5f);
        block(IRON, -4.2f, -4.15f, 0.45f, 3.15f, z + 1.57f, z + 1.63f);
        block(IRON, -4.2f, -4.15f, 1.33f, 1.37f, z + 0.8f, z + 2.4f);
        block(IRON, -4.2f, -4.15f, 2.23f, 2.27f, z + 0.8f, z + 2.4f);
    }
    block(BRASS, -2.95f, -1.25f, 0.45f, 2.85f, -3.5f, -3.47f);
    block(MIRROR, -2.9f, -1.3f, 0.5f, 2.8f, -3.5f, -3.46f);
}

static void build_shelves(void) {
    static const finish covers[] = {TEAL, MUSTARD, LINEN, IRON, LEAF, LINEN};
    for (int row = 0; row < 3; row++) {
        float y = 1.45f + 0.5f * (float)row, x = -0.3f + 0.9f * (float)(row % 2);
        block(OAK, -0.5f, 2.7f, y - 0.04f, y, -3.5f, -3.2f);
        for (int book = 16 * row; book < 16 * row + 16; book++) {
            float width = 0.04f + 0.05f * example_scatter(book);
            block(covers[(int)(6 * example_scatter(book + 50))], x, x + width, y,
                  y + 0.22f + 0.13f * example_scatter(book + 100), -3.48f, -3.27f);
            x += width + 0.004f;
        }
        stand(BALL, row == 1 ? LINEN : BRASS, row % 2 ? -0.1f : 2.0f - 0.2f * (float)row, y, -3.35f, 0.24f, 0.24f);
    }
}

static void build_furniture(void) {
    block(LINEN, -0.7f, 2.7f, 0, 0.015f, -2.3f, 0.1f);
    block(TEAL, -0.4f, 2.4f, 0.12f, 0.85f, -3.3f, -3.05f);
    block(TEAL, -0.6f, -0.4f, 0.12f, 0.62f, -3.3f, -2.35f);
    block(TEAL, 2.4f, 2.6f, 0.12f, 0.62f, -3.3f, -2.35f);
    for (int seat = 0; seat < 3; seat++) {
        float x = -0.39f + 0.93f * (float)seat;
        block(TEAL, x, x + 0.91f, 0.12f, 0.44f, -3.05f, -2.33f);
    }
    put(BALL, MUSTARD, (dio_vec3){-0.35f, 0.42f, -3.08f}, (dio_vec3){0.25f, 0.92f, -2.82f});
    stand(POST, OAK, 0.8f, 0.36f, -1.1f, 1.2f, 0.05f);
    stand(POST, IRON, 0.8f, 0, -1.1f, 0.3f, 0.36f);
    stand(BALL, MIRROR, 0.65f, 0.41f, -1.15f, 0.36f, 0.36f);
    stand(BALL, BRASS, 1.05f, 0.41f, -0.9f, 0.18f, 0.18f);
    stand(POST, MUSTARD, -1.7f, 0, 0.2f, 0.75f, 0.42f);
    stand(POST, BRASS, 3.1f, 0, -2.9f, 0.03f, 1.5f);
    stand(BALL, LAMP, 3.1f, 1.48f, -2.9f, 0.42f, 0.42f);
    stand(POST, LINEN, -3.45f, 0, -2.95f, 0.5f, 0.5f);
    stand(POST, OAK, -3.45f, 0.5f, -2.95f, 0.05f, 1.0f);
    for (int i = 0; i < 40; i++) {
        stand(BALL, LEAF, -3.8f + 0.7f * example_scatter(i), 1.15f + 0.9f * example_scatter(i + 40),
              -3.3f + 0.7f * example_scatter(i + 80), 0.26f, 0.12f);
    }
}

static dio_status start(const example_context *context) {
    dio_cylinder_options post = dio_cylinder_defaults();
    post.radial_segments = 48;
    TRY(dio_renderer_create(context->gpu, NULL, &renderer));
    TRY(dio_mesh_box(NULL, &meshes[BOX]));
    TRY(dio_mesh_sphere(NULL, &meshes[BALL]));
    TRY(dio_mesh_cylinder(&post, &meshes[POST]));
    for (int i = 0; i < FINISHES; i++) {
        dio_rgb color = dio_srgb_hex(finishes[i].color);
        materials[i] = dio_material_defaults();
        materials[i].base_color = (dio_rgba){color.r, color.g, color.b, 1};
        materials[i].roughness = finishes[i].roughness;
        materials[i].metallic = finishes[i].metallic;
    }
    materials[LAMP].emissive = (dio_rgb){6, 4.2f, 2.2f};
    build_walls();
    build_shelves();
    build_furniture();
    return DIO_OK;
}

static dio_status draw_frame(const example_context *context, dio_frame frame) {
    const dio_rgb sky = {1.9f, 2.4f, 3.2f};
    dio_light lights[] = {dio_light_defaults(), dio_light_defaults()};
    lights[0].direction = (dio_vec3){0.8f, -0.42f, -0.38f};
    lights[0].color = dio_srgb_hex(0xfff1de);
    lights[0].intensity = 10;
    lights[1].type = DIO_LIGHT_AMBIENT;
    lights[1].color = sky;
    dio_camera camera = dio_camera_defaults();
    TRY(example_steer(context, &lens, &rig));
    TRY(dio_camera_follow_rig(&camera, &rig, &lens, dio_target_aspect(context->target)));

    dio_scene scene = dio_scene_defaults();
    TRY(dio_scene_apply_quality(&scene, context->is_still ? DIO_QUALITY_STILL : DIO_QUALITY_REAL_TIME, context->gpu));
    scene.surfaces = surfaces;
    scene.surface_count = piece_count;
    scene.lights = lights;
    scene.light_count = 2;
    scene.camera = &camera;
    scene.background = (dio_rgba){sky.r, sky.g, sky.b, 1};
    scene.bloom = 0.03f;
    return dio_renderer_render(renderer, frame, context->target, &scene, NULL);
}

static void finish_demo(void) {
    for (int i = 0; i < SHAPES; i++) dio_mesh_destroy(meshes[i]);
    dio_renderer_destroy(renderer);
}

int main(int argc, char **argv) {
    const example demo = {.name = "demo",
                          .description = "A room in the sun. Drag to orbit or pan, and scroll to come closer.",
                          .width = 1280,
                          .height = 720,
                          .start = start,
                          .frame = draw_frame,
                          .finish = finish_demo};
    return example_run(&demo, argc, argv);
}
