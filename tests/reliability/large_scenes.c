#include "gpu/backend/recording/recording.h"
#include "reliability/large_inputs.h"
#include "reliability/showcase.h"

#include <stdio.h>
#include <stdlib.h>

static showcase open_device(void) {
    static dio_recording recording;
    recording = dio_recording_defaults();
    showcase show = {0};
    assert_ok(dio_recording_request(&recording, &show.gpu));
    assert_ok(dio_gpu_wait(show.gpu));
    return show;
}

static dio_status compile(const char *before, const char *each, size_t n, const char *after) {
    char *source = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&source, &length);
    fputs(before, file);
    for (size_t i = 0; i < n; i++) fprintf(file, each, i, i / 2);
    fputs(after, file);
    fclose(file);
    showcase show = open_device();
    dio_status status = dio_shader_create(show.gpu, source, NULL, &show.shader);
    close_showcase(&show);
    free(source);
    return status;
}

dio_status compile_functions(size_t n) {
    return compile("", "fn f%zu(a: f32) -> f32 { let b = a * %zu; return b; }", n, "");
}

dio_status compile_members(size_t n) {
    return compile("struct S {", "m%zu: f32,", n, "} @group(0) @binding(0) var<storage> s: S;");
}

dio_status encode_draws(size_t n) {
    showcase show = open_device();
    perform(&show, own_shader_steps);
    dio_frame frame;
    assert_ok(dio_frame_begin(show.gpu, &frame));
    dio_frame_begin_pass(frame, show.target, NULL);
    for (size_t i = 0; i < n; i++) {
        assert_ok(dio_draw_set(show.draw, DIO_VALUES(DIO_FLOATS("zoom", (float)i))));
        dio_frame_draw(frame, show.draw, 1);
    }
    dio_status status = dio_frame_submit(frame);
    close_showcase(&show);
    return status;
}

// Each new node goes at the far end.
dio_status chain_nodes(size_t n) {
    dio_node root, tip;
    assert_ok(dio_node_create(NULL, &root));
    tip = root;
    for (size_t i = 1; i < n; i++) {
        dio_node next;
        assert_ok(dio_node_create(NULL, &next));
        assert_ok(dio_node_add(tip, &next, 1));
        tip = next;
    }
    dio_status status = dio_node_get_world_matrix(tip, &(dio_mat4){0});
    dio_node_destroy_tree(root);
    return status;
}

dio_status fill_collection(size_t n) {
    dio_instances instances;
    DIO_TRY(dio_instances_create(n, NULL, 0, &instances));
    dio_instance id;
    for (size_t i = 0; i < n; i++) assert_ok(dio_instances_add(instances, NULL, 0, NULL));
    while (!dio_instances_id_at(instances, 0, &id)) assert_ok(dio_instances_remove(instances, id));
    dio_instances_destroy(instances);
    return DIO_OK;
}

dio_status make_plane(size_t n) {
    dio_plane_options options = dio_plane_defaults();
    options.width_segments = (uint32_t)n;
    dio_mesh mesh = {0};
    dio_status status = dio_mesh_plane(&options, &mesh);
    dio_mesh_destroy(mesh);
    return status;
}

// Each surface has its own mesh, material and picture. The scene is drawn twice, and then without them.
static dio_status render(dio_method method, size_t surface_count, size_t light_count) {
    struct item {
        dio_surface surface;
        dio_material material;
        dio_mat4 place;
    } *items = calloc(surface_count, sizeof *items);
    dio_light *lights = calloc(light_count, sizeof *lights);
    for (size_t i = 0; i < surface_count; i++) {
        struct item *item = &items[i];
        *item = (struct item){dio_surface_defaults(), dio_material_defaults(), moved_by((float)(i % 9), 0, -(float)i)};
        item->surface.material = &item->material;
        item->surface.transforms = &item->place, item->surface.transform_count = 1;
        assert_ok(dio_mesh_box(NULL, &item->surface.mesh));
        assert_ok(dio_image_create(&(dio_pixels){1, 1, DIO_PIXEL_UINT8, "rgba"}, &item->material.maps[0].image));
    }
    for (size_t i = 0; i < light_count; i++) {
        lights[i] = dio_light_defaults();
        lights[i].type = DIO_LIGHT_POINT, lights[i].range = 2, lights[i].position.z = -(float)(i % 50);
    }
    showcase show = open_device();
    show.scene = dio_scene_defaults(), show.camera = dio_camera_defaults();
    show.scene.method = method, show.scene.camera = &show.camera, show.scene.shadows = true;
    show.scene.surfaces = &items->surface, show.scene.surface_stride = sizeof *items, show.scene.lights = lights;
    assert_ok(dio_perspective(&(dio_lens){45, 0.1, 1e6}, 1, &show.camera.projection));
    assert_ok(dio_target_create(show.gpu, 64, 64, NULL, &show.target));
    assert_ok(dio_renderer_create(show.gpu, NULL, &show.renderer));
    dio_status status = DIO_OK;
    for (int i = 0; i < 3 && !status; i++) {
        dio_frame frame;
        show.scene.surface_count = i < 2 ? surface_count : 0, show.scene.light_count = i < 2 ? light_count : 0;
        assert_ok(dio_frame_begin(show.gpu, &frame));
        dio_renderer_render(show.renderer, frame, show.target, &show.scene, NULL);
        status = dio_frame_submit(frame);
    }
    close_showcase(&show);
    for (size_t i = 0; i < surface_count; i++) {
        dio_mesh_destroy(items[i].surface.mesh);
        dio_image_destroy(items[i].material.maps[0].image);
    }
    free(items);
    free(lights);
    return status;
}

dio_status rasterize_surfaces(size_t n) {
    return render(DIO_METHOD_FORWARD, n, 1);
}

dio_status trace_surfaces(size_t n) {
    return render(DIO_METHOD_TRACE, n, 1);
}

dio_status rasterize_lights(size_t n) {
    return render(DIO_METHOD_FORWARD, 1, n);
}
