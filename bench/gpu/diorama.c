// The workloads on Diorama's public interface. The scene gets the draft preset and no other choice. The variables
// BY_HAND, FORWARD, FULL_DETAIL, OWN_SHADER and REAL_TIME make the subjects of those names.
#include "subject.h"

#include <diorama/diorama.h>

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static dio_gpu gpu;
static dio_target target;

static dio_mesh make_mesh(size_t index, bool has_normals) {
    const mesh_range *range = &data.meshes[index];
    dio_mesh_data mesh = dio_mesh_data_defaults();
    mesh.positions = data.positions + range->first_vertex;
    mesh.normals = has_normals ? data.normals + range->first_vertex : NULL;
    mesh.vertex_count = range->vertex_count;
    mesh.indices = data.indices + range->first_index;
    mesh.index_count = range->index_count;
    dio_mesh made;
    check(dio_mesh_create(&mesh, &made));
    return made;
}

// ---- The renderer ----

static dio_renderer renderer;
static dio_scene scene;
static dio_material *materials;
static bool is_by_hand; // there is no preset, and each workload has the settings that were found to be fastest

static void start_renderer(void) {
    static dio_light lights[2];
    lights[0] = lights[1] = dio_light_defaults();
    lights[0].direction = (dio_vec3){-0.5F, -0.7F, -0.5F};
    lights[0].intensity = 2.5F;
    lights[1].direction = (dio_vec3){0.7F, -0.3F, -0.2F};
    scene = dio_scene_defaults();
    scene.lights = lights;
    scene.light_count = 2;
    scene.tone_map = DIO_TONE_MAP_NONE;
    is_by_hand = getenv("BY_HAND") || getenv("FORWARD");
    if (is_by_hand) {
        scene.method = getenv("FORWARD") ? DIO_METHOD_FORWARD : DIO_METHOD_DEFERRED;
        scene.lod_error = 1;
    } else {
        check(dio_scene_apply_quality(&scene, getenv("REAL_TIME") ? DIO_QUALITY_REAL_TIME : DIO_QUALITY_DRAFT, gpu));
    }
    scene.exposure_adaptation = 0;
    if (getenv("FULL_DETAIL")) scene.lod_error = 0;
    materials = allocate(data.material_count, sizeof *materials);
    for (size_t i = 0; i < data.material_count; i++) {
        dio_rgba given = data.materials[i];
        materials[i] = dio_material_defaults();
        materials[i].id = i + 1;
        materials[i].base_color = (dio_rgba){given.r, given.g, given.b, 1};
        materials[i].roughness = given.a;
        materials[i].metallic = 0;
    }
    check(dio_renderer_create(gpu, NULL, &renderer));
}

static void cull_triangles(void) {
    dio_gpu_info info = dio_gpu_info_defaults();
    check(dio_gpu_get_info(gpu, &info));
    if (is_by_hand) scene.triangle_culling = scene.occlusion_culling = info.adapter.type != DIO_ADAPTER_CPU;
}

enum { MOST_CAMERAS = 8 };
static uint32_t camera_count = 1;

static void use_cameras(uint32_t count) {
    camera_count = count < MOST_CAMERAS ? count : MOST_CAMERAS;
}

// The cameras are spread along the path, and each draws the whole target.
static void draw_scene(uint32_t number) {
    dio_camera cameras[MOST_CAMERAS];
    dio_render_view views[MOST_CAMERAS];
    for (uint32_t i = 0; i < camera_count; i++) {
        cameras[i] = dio_camera_defaults();
        cameras[i].depth_range = DIO_DEPTH_REVERSED;
        uint32_t place = number + i * (uint32_t)data.camera_count / camera_count;
        camera_at(place, cameras[i].depth_range, &cameras[i].view, &cameras[i].projection);
        views[i] = dio_render_view_defaults();
        views[i].camera = &cameras[i];
        views[i].target = target;
    }
    dio_frame frame;
    check(dio_frame_begin(gpu, &frame));
    dio_renderer_render_views(renderer, frame, &scene, views, camera_count, 0, NULL);
    check(dio_frame_submit(frame));
}

// ---- swarm and sparse ----

static struct {
    dio_instances instances;
    dio_instance *ids; // by row
    dio_bridge bridge;
    dio_draw draw;
} boxes;

static void move_boxes(size_t first_row, size_t first_pose, size_t count) {
    dio_transform_arrays poses = dio_transform_arrays_of(data.poses + first_pose);
    check(dio_instances_set_transforms(boxes.instances, boxes.ids + first_row, count, &poses));
}

static void collect_boxes(void) {
    check(dio_instances_create(data.count, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, NULL}),
                               &boxes.instances));
    boxes.ids = allocate(data.count, sizeof *boxes.ids);
    for (const bench_object *object = data.objects; object < data.objects + data.count; object++) {
        dio_value tint = dio_floats("tint", &data.materials[object->material].r, 4);
        check(dio_instances_add(boxes.instances, &tint, 1, &boxes.ids[object->row]));
    }
    move_boxes(0, 0, data.count);
}

static const char tint_hook[] =
    "import { Material } from \"diorama/pbr/material\";"
    "import { SurfacePoint } from \"diorama/render/hook\";"
    "import { Instance } from \"instance\";"
    "export fn tint(material: Material, point: SurfacePoint, instance: Instance) -> Material {"
    "    var tinted = material; tinted.baseColor = instance.tint; return tinted; }";

static void start_boxes(void) {
    static dio_surface surface;
    collect_boxes();
    materials[0].unlit = true;
    surface = dio_surface_defaults();
    surface.mesh = make_mesh(0, false);
    surface.material = &materials[0];
    surface.instances = boxes.instances;
    check(dio_hook_create(tint_hook, NULL, "tint", &surface.hook));
    scene.surfaces = &surface;
    scene.surface_count = 1;
    if (is_by_hand) scene.method = DIO_METHOD_FORWARD;
    cull_triangles();
}

static void draw_boxes(uint32_t number) {
    move_boxes(first_moved_row(number), first_moved_pose(number), data.moved);
    draw_scene(number);
}

static void start_own_boxes(void) {
    collect_boxes();
    dio_geometry box;
    dio_shader shader;
    dio_draw_options options = dio_draw_defaults();
    options.cull = DIO_CULL_BACK;
    check(dio_geometry_from_mesh(gpu, make_mesh(0, false), &box));
    check(dio_bridge_create(gpu, boxes.instances, box, NULL, &boxes.bridge));
    check(dio_shader_create(gpu, bench_shaders[0].source, NULL, &shader));
    check(dio_draw_create(shader, dio_bridge_geometry(boxes.bridge), &options, &boxes.draw));
}

static void draw_own_boxes(uint32_t number) {
    move_boxes(first_moved_row(number), first_moved_pose(number), data.moved);
    uint32_t count = 0;
    dio_mat4 camera = view_projection_at(number);
    check(dio_bridge_publish(boxes.bridge, &count));
    check(dio_draw_set(boxes.draw, DIO_VALUES(dio_matrix("camera.viewProjection", &camera))));
    dio_frame frame;
    check(dio_frame_begin(gpu, &frame));
    dio_frame_begin_pass(frame, target, NULL);
    dio_frame_draw(frame, boxes.draw, count);
    check(dio_frame_submit(frame));
}

// ---- The lit workloads ----

static dio_mat4 *worlds;

static void start_objects(void) {
    dio_mesh *meshes = allocate(data.mesh_count, sizeof *meshes);
    for (size_t i = 0; i < data.mesh_count; i++) meshes[i] = make_mesh(i, true);
    worlds = allocate(data.count, sizeof *worlds);
    dio_surface *surfaces = allocate(data.count, sizeof *surfaces);
    for (size_t i = 0; i < data.count; i++) {
        surfaces[i] = dio_surface_defaults();
        surfaces[i].id = i + 1;
        surfaces[i].mesh = meshes[data.objects[i].mesh];
        surfaces[i].material = &materials[data.objects[i].material];
        surfaces[i].transforms = &worlds[data.objects[i].row];
        surfaces[i].transform_count = 1;
    }
    free(meshes);
    scene.surfaces = surfaces;
    scene.surface_count = data.count;
    cull_triangles();
}

static void draw_objects(uint32_t number) {
    dio_transform_arrays poses = dio_transform_arrays_of(data.poses + first_moved_pose(number));
    check(dio_compose_matrices(&poses, data.count, worlds, sizeof *worlds));
    draw_scene(number);
}

static dio_instances instances_of_mesh(size_t mesh) {
    dio_transform *poses = allocate(data.count, sizeof *poses);
    dio_instance *ids = allocate(data.count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < data.count; i++) {
        if (data.objects[i].mesh == mesh) poses[count++] = data.poses[data.objects[i].row];
    }
    dio_instances instances;
    dio_transform_arrays arrays = dio_transform_arrays_of(poses);
    check(dio_instances_create(count, NULL, 0, &instances));
    check(dio_instances_add_many(instances, count, NULL, 0, ids));
    check(dio_instances_set_transforms(instances, ids, count, &arrays));
    free(poses);
    free(ids);
    return instances;
}

static void start_city(void) {
    dio_surface *surfaces = allocate(data.mesh_count, sizeof *surfaces);
    for (size_t i = 0; i < data.mesh_count; i++) {
        surfaces[i] = dio_surface_defaults();
        surfaces[i].mesh = make_mesh(i, true);
        surfaces[i].material = &materials[i];
        surfaces[i].instances = instances_of_mesh(i);
        surfaces[i].cull_instances = is_by_hand;
        check(dio_mesh_simplify(surfaces[i].mesh, NULL));
    }
    scene.surfaces = surfaces;
    scene.surface_count = data.mesh_count;
    scene.occlusion_culling |= is_by_hand;
}

static struct {
    dio_stage stage;
    const float *starts;
    dio_playback *playbacks;
} crowd;

static void start_crowd(void) {
    dio_model model;
    check(dio_model_load(path_of("character.glb"), NULL, &model));
    check(dio_stage_create(model, NULL, &crowd.stage));
    check(dio_stage_set_placement_count(crowd.stage, (uint32_t)data.count));
    cull_triangles();
    crowd.starts = read_array("starts.f32", sizeof(float), NULL);
    crowd.playbacks = allocate(data.count, sizeof *crowd.playbacks);
    for (uint32_t i = 0; i < data.count; i++) {
        const dio_transform *pose = &data.poses[i];
        dio_dtransform place = {
            {pose->position.x, pose->position.y, pose->position.z}, pose->quaternion, pose->scale, 0};
        check(dio_stage_place(crowd.stage, i, &place, 1, 0));
        crowd.playbacks[i] = dio_playback_defaults();
        crowd.playbacks[i].animation = 0;
    }
}

static void draw_crowd(uint32_t number) {
    for (size_t i = 0; i < data.count; i++) crowd.playbacks[i].time = crowd.starts[i] + number / 60.0;
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_stage_animate(crowd.stage, 0, crowd.playbacks, data.count, 0));
    check(dio_stage_update(crowd.stage, &content));
    scene.surfaces = content.surfaces;
    scene.surface_count = content.surface_count;
    draw_scene(number);
}

static dio_stage assembly;

static void start_parts(void) {
    dio_model model;
    check(dio_model_load(path_of("model.glb"), NULL, &model));
    check(dio_stage_create(model, NULL, &assembly));
    cull_triangles();
}

static void draw_parts(uint32_t number) {
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_stage_update(assembly, &content));
    scene.surfaces = content.surfaces;
    scene.surface_count = content.surface_count;
    scene.surfaces_version = content.version;
    draw_scene(number);
}

static void start_scan(void) {
    start_objects();
    dio_transform_arrays poses = dio_transform_arrays_of(data.poses);
    check(dio_compose_matrices(&poses, 1, worlds, sizeof *worlds));
    if (!getenv("FULL_DETAIL")) check(dio_mesh_simplify(scene.surfaces->mesh, NULL));
}

// ---- The program ----

static atomic_size_t bytes_held;

static void *allocate_counting(size_t size, size_t alignment, void *user) {
    (void)user;
    void *memory = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    bytes_held += malloc_usable_size(memory);
    return memory;
}

static void free_counting(void *memory, void *user) {
    (void)user;
    bytes_held -= malloc_usable_size(memory);
    free(memory);
}

static double memory(void) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    check(dio_gpu_get_counters(gpu, &counters));
    return (double)bytes_held + (double)counters.buffer_bytes;
}

static double uploads(void) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    check(dio_gpu_get_counters(gpu, &counters));
    return (double)counters.bytes_uploaded;
}

static void wait_for_gpu(void) {
    check(dio_gpu_wait(gpu));
}

static void read_picture(uint8_t *rgba) {
    check(dio_texture_read(dio_target_color(target, 0), NULL, rgba, (size_t)WIDTH * HEIGHT * 4));
}

static void open_device(bool uses_renderer) {
    dio_gpu_options options = dio_gpu_defaults();
    options.frames_in_flight = FRAMES_IN_FLIGHT;
    check(dio_gpu_create(&options, &gpu));
    dio_target_options picture = dio_target_defaults();
    picture.formats[0] = DIO_FORMAT_RGBA8_SRGB;
    picture.depth_format = uses_renderer ? DIO_FORMAT_NONE : DIO_FORMAT_DEPTH24_PLUS;
    check(dio_target_create(gpu, WIDTH, HEIGHT, &picture, &target));
    if (uses_renderer) start_renderer();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*start)(void), (*draw)(uint32_t frame);
        bool has_own_shader;
    } workloads[] = {
        {"swarm", start_boxes, draw_boxes, false},       {"swarm", start_own_boxes, draw_own_boxes, true},
        {"sparse", start_boxes, draw_boxes, false},      {"sparse", start_own_boxes, draw_own_boxes, true},
        {"objects", start_objects, draw_objects, false}, {"city", start_city, draw_scene, false},
        {"crowd", start_crowd, draw_crowd, false},       {"parts", start_parts, draw_parts, false},
        {"scan", start_scan, draw_scene, false},
    };
    bool has_own_shader = getenv("OWN_SHADER") != NULL;
    check(dio_set_allocator(&(dio_allocator){allocate_counting, free_counting, NULL}));
    read_workload(argc, argv);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(workloads[i].name, data.workload) != 0 || workloads[i].has_own_shader != has_own_shader) continue;
        open_device(!has_own_shader);
        workloads[i].start();
        return serve(&(subject){workloads[i].draw, wait_for_gpu, read_picture, memory, uploads, use_cameras, gpu});
    }
    return 2;
}
