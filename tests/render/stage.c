#include "stage.h"

#include <string.h>

test_stage stage;

static struct {
    dio_mesh meshes[STAGE_ITEMS];
    dio_image images[STAGE_ITEMS];
    dio_target targets[STAGE_ITEMS];
    size_t mesh_count, image_count, target_count;
} owned;

void open_stage(void) {
    open_test_gpu();
    stage.gpu = test_gpu();
    dio_renderer_options options = dio_renderer_defaults();
    options.map_compression = DIO_MAP_COMPRESSION_ON;
    assert_ok(dio_renderer_create(stage.gpu, &options, &stage.renderer));
}

void close_stage(void) {
    dio_renderer_destroy(stage.renderer);
    close_test_gpu();
}

dio_mesh_data quad_data(void) {
    static const dio_vec3 positions[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const dio_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const dio_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 4;
    data.positions = positions;
    data.normals = normals;
    data.uv0 = uvs;
    data.index_count = 6;
    data.indices = indices;
    return data;
}

dio_mesh stage_mesh(const dio_mesh_data *data) {
    assert_ok(dio_mesh_create(data, &owned.meshes[owned.mesh_count]));
    return owned.meshes[owned.mesh_count++];
}

dio_image stage_image(uint32_t width, uint32_t height, const uint8_t *rgba) {
    assert_ok(dio_image_create(&(dio_pixels){width, height, DIO_PIXEL_UINT8, rgba}, &owned.images[owned.image_count]));
    return owned.images[owned.image_count++];
}

dio_image stage_basis_image(uint32_t side, uint32_t mips) {
    enum { LEVELS = 20, DESCRIPTOR = 70, BLOCKS = 84, UASTC = 166, SOLID = 0x17 }; // the first three count words
    uint32_t file[2048] = {[4] = 1, side, side, 0, 0, 1, mips, 0, 4 * DESCRIPTOR, 44, [DESCRIPTOR + 3] = UASTC};
    memcpy(file, (char[]){"\xabKTX 20\xbb\r\n\x1a\n"}, 12);
    uint32_t end = BLOCKS;
    for (uint32_t mip = 0; mip < mips; mip++) {
        uint32_t across = ((side >> mip) + 3) / 4;
        uint64_t block = SOLID | (uint64_t)(mip ? 0xff00ff00 : 0xff0000ff) << 5;
        file[LEVELS + 6 * mip] = 4 * end, file[LEVELS + 6 * mip + 2] = 16 * across * across;
        for (uint32_t i = 0; i < across * across; i++, end += 4) memcpy(&file[end], &block, sizeof block);
    }
    assert_ok(dio_image_decode(file, 4 * end, NULL, &owned.images[owned.image_count]));
    return owned.images[owned.image_count++];
}

dio_target stage_target(dio_format color, dio_format depth, uint32_t samples) {
    dio_target_options options = dio_target_defaults();
    options.formats[0] = color;
    options.depth_format = depth;
    options.samples = samples;
    assert_ok(dio_target_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, &owned.targets[owned.target_count]));
    return owned.targets[owned.target_count++];
}

int set_stage(void **state) {
    dio_mesh_data quad = quad_data();
    stage.quad = stage_mesh(&quad);
    stage.target = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    stage.camera = dio_camera_defaults();
    stage.camera.view = placed(0, 0, -5, 1);
    assert_ok(dio_orthographic(&(dio_view_box){-1, 1, -1, 1, 1, 9}, &stage.camera.projection));
    stage.scene = dio_scene_defaults();
    stage.scene.camera = &stage.camera;
    stage.scene.surfaces = stage.surfaces;
    stage.scene.lights = stage.lights;
    stage.scene.background = (dio_rgba){0};
    stage.stats = dio_render_stats_defaults();
    return 0;
}

int clear_stage(void **state) {
    dio_renderer_destroy_frame(stage.renderer, 0);
    while (owned.mesh_count) dio_mesh_destroy(owned.meshes[--owned.mesh_count]);
    while (owned.image_count) dio_image_destroy(owned.images[--owned.image_count]);
    while (owned.target_count) dio_target_destroy(owned.targets[--owned.target_count]);
    return 0;
}

dio_mat4 placed(float x, float y, float z, float scale) {
    return (dio_mat4){{scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1}};
}

static dio_material *add_quad(dio_mat4 world, dio_rgba color) {
    size_t i = stage.scene.surface_count++;
    stage.worlds[i] = world;
    stage.materials[i] = dio_material_defaults();
    stage.materials[i].base_color = color;
    stage.surfaces[i] = dio_surface_defaults();
    stage.surfaces[i].mesh = stage.quad;
    stage.surfaces[i].material = &stage.materials[i];
    stage.surfaces[i].transforms = &stage.worlds[i];
    stage.surfaces[i].transform_count = 1;
    return &stage.materials[i];
}

dio_material *add_unlit(dio_mat4 world, dio_rgba color) {
    dio_material *material = add_quad(world, color);
    material->unlit = true;
    return material;
}

dio_material *add_matte(dio_mat4 world, dio_rgb color) {
    dio_material *material = add_quad(world, (dio_rgba){color.r, color.g, color.b, 1});
    material->metallic = material->specular = 0;
    return material;
}

dio_material *add_unseen_caster(dio_mat4 world) {
    world.m[10] *= -1;
    dio_material *material = add_matte(world, (dio_rgb){1, 1, 1});
    material->emissive.b = 1e-6F;
    return material;
}

dio_surface *last_surface(void) {
    return &stage.surfaces[stage.scene.surface_count - 1];
}

dio_light *add_light(dio_light_type type, float intensity) {
    dio_light *light = &stage.lights[stage.scene.light_count++];
    *light = dio_light_defaults();
    light->type = type;
    light->intensity = intensity;
    return light;
}

bool took_draws(uint64_t count) {
    bool may_draw_depth_first = test_gpu_info()->adapter.type == DIO_ADAPTER_DISCRETE;
    return stage.stats.gpu_draw_count == count || (may_draw_depth_first && stage.stats.gpu_draw_count == 2 * count);
}

void use_perspective(double fov, dio_depth_range range) {
    stage.camera.depth_range = range;
    assert_ok(dio_perspective_in_range(&(dio_lens){fov, 1, 9}, 1, range, &stage.camera.projection));
}

dio_status try_render(void) {
    dio_frame frame;
    dio_status status = dio_frame_begin(stage.gpu, &frame);
    if (status) return status;
    dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, &stage.stats);
    return dio_frame_submit(frame);
}

void read_stage(dio_target target) {
    size_t count = sizeof stage.pixels / sizeof *stage.pixels;
    assert_ok(dio_texture_read_colors(dio_target_color(target, 0), NULL, stage.pixels, count));
    for (size_t i = 0; i < count; i++) {
        assert_true(isfinite(stage.pixels[i].r + stage.pixels[i].g + stage.pixels[i].b + stage.pixels[i].a));
    }
}

void render(void) {
    assert_ok(try_render());
    read_stage(stage.target);
}

static size_t cell_of(float coordinate) {
    return (size_t)((coordinate + 1) / 2 * STAGE_SIZE);
}

dio_rgba at(float x, float y) {
    return stage.pixels[(STAGE_SIZE - 1 - cell_of(y)) * STAGE_SIZE + cell_of(x)];
}

float centre_of(float coordinate) {
    return ((float)cell_of(coordinate) + 0.5F) / STAGE_SIZE * 2 - 1;
}

dio_material *as_decal(dio_material *material) {
    last_surface()->mesh = (dio_mesh){0};
    last_surface()->is_decal = true;
    return material;
}

dio_mat4 turned_by_degrees(float degrees, float scale) {
    float c = cosf(degrees * PI / 180) * scale, s = sinf(degrees * PI / 180) * scale;
    return (dio_mat4){{c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, 0, 0, 0, 1}};
}
