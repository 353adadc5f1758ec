// A scene that the renderer accepts, for the other calls to draw and then to spoil.
#include "fuzz/calls/render_world.h"

static void compose_material(dio_material *material) {
    static const uint8_t texels[2 * 2 * 4] = {255};
    *material = dio_material_defaults();
    material->alpha_mode = pick(4), material->unlit = pick(4) == 3, material->transmission = pick(4) == 3 ? 1 : 0;
    material->metallic = 0, material->double_sided = either();
    if (pick(4) < 3) return;
    MAKE(image, dio_image_create(&(dio_pixels){2, 1 + pick(2), DIO_PIXEL_UINT8, texels}, out));
    material->maps[pick(4)].image = ANY(image);
}

static void compose_surface(size_t index) {
    dio_surface *surface = &world.surfaces[index];
    *surface = dio_surface_defaults();
    if (!explained(dio_mesh_box(NULL, &surface->mesh))) keep_id(KIND_mesh, surface->mesh.id);
    compose_material(&world.materials[index]);
    for (size_t i = 0; i < PLACES; i++) {
        world.places[index][i] = (dio_mat4)DIO_MAT4_IDENTITY;
        world.places[index][i].m[14] = -(float)(i + index);
    }
    surface->material = &world.materials[index], surface->cull_instances = pick(4) == 3;
    surface->transforms = world.places[index], surface->transform_count = 1 + pick(PLACES);
}

static void compose_effects(dio_scene *scene) {
    scene->method = pick(3), scene->transparency = pick(3), scene->transparency_layers = 1 + pick(2);
    scene->temporal_antialiasing = either(), scene->msaa = pick(4) == 3, scene->samples = pick(4) == 3 ? 2 : 1;
    scene->shadows = pick(4) == 3, scene->shadow_size = 64, scene->ambient_occlusion = pick(4) == 3;
    scene->occlusion_culling = either(), scene->count_culled = either(), scene->bloom = pick(4) == 3 ? 0.1f : 0;
    scene->vignette = pick(4) == 3 ? 0.5f : 0;
    scene->passes = world.passes, scene->pass_count = either() ? 1 + pick(PASSES) : 0;
    for (size_t i = 0; i < PASSES; i++) world.passes[i].point = pick(3), world.passes[i].needs = 15 - 4 * pick(4);
}

static void compose_target(void) {
    dio_target_options options = dio_target_defaults();
    options.formats[0] = either() ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
    options.depth_format = either() ? DIO_FORMAT_DEPTH32_FLOAT : DIO_FORMAT_NONE;
    MAKE(target, dio_target_create(ANY(gpu), 4, 4, &options, out));
}

void compose_valid_scene(void) {
    if (!has_room_for_ids(2 * SURFACES + 1)) return;
    compose_target();
    world.camera = dio_camera_defaults();
    world.camera.view.m[14] = -4;
    explained(dio_perspective(&(dio_lens){45, 0.1, 100}, 1, &world.camera.projection));
    world.lights[0] = dio_light_defaults();
    world.lights[0].type = pick(4), world.lights[0].position.z = 2;
    for (size_t i = 0; i < SURFACES; i++) compose_surface(i);
    dio_scene *scene = &world.scene;
    *scene = dio_scene_defaults();
    scene->camera = &world.camera, scene->lights = world.lights, scene->light_count = 1;
    scene->surfaces = world.surfaces, scene->surface_count = 1 + pick(SURFACES);
    compose_effects(scene);
}
