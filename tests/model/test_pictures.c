// A stage through the renderer: what is picked, and the colours of instances.
#include "gltf/sketch.h"
#include "support/gpu.h"

#include <diorama/renderer.h>

enum { SIZE = 16 };

typedef struct picture {
    dio_renderer renderer;
    dio_target target;
    dio_texture ids;
} picture;

// The view is of x and y from 0 to 4, so each unit is 4 pixels.
static picture draw(const staged *shown, dio_method method) {
    picture result = {.target = make_target(SIZE, SIZE, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE)};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_UINT;
    assert_ok(dio_texture_create(test_gpu(), SIZE, SIZE, &options, &result.ids));
    assert_ok(dio_renderer_create(test_gpu(), NULL, &result.renderer));
    dio_camera camera = dio_camera_defaults();
    camera.origin = (dio_dvec3){2, 2, 1};
    camera.projection = (dio_mat4){{0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0, 1}};
    dio_scene scene = dio_scene_defaults();
    scene.camera = &camera, scene.method = method, scene.tone_map = DIO_TONE_MAP_NONE;
    scene.surfaces = shown->content.surfaces, scene.surface_count = shown->content.surface_count;
    scene.outputs[DIO_OUTPUT_ID] = result.ids;
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(result.renderer, frame, result.target, &scene, NULL));
    assert_ok(dio_frame_submit(frame));
    return result;
}

static void discard(picture drawn) {
    dio_renderer_destroy(drawn.renderer);
    dio_target_destroy(drawn.target);
    dio_texture_destroy(drawn.ids);
}

// Three placements, one above the other, of a red, a green and a blue triangle in a row. The material halves them.
static staged stage_rows(void) {
    start_sketch();
    FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0);
    FLOATS("VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    staged scene = stage_sketch(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],'materials':[{'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.5,0.5,0.5,1]},'extensions':{'KHR_materials_unlit':{}}}],'nodes':[{},{'mesh':0,'"
        "extensions':"
        "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'_COLOR_0':2}}}}]");
    dio_dtransform poses[3] = {DIO_DTRANSFORM_IDENTITY, DIO_DTRANSFORM_IDENTITY, DIO_DTRANSFORM_IDENTITY};
    poses[1].position.y = 1, poses[2].position.y = 2;
    assert_ok(dio_stage_set_placement_count(scene.stage, 3));
    assert_ok(dio_stage_place(scene.stage, 0, poses, 3, sizeof *poses));
    refresh(&scene);
    return scene;
}

static const dio_method methods[] = {DIO_METHOD_FORWARD, DIO_METHOD_DEFERRED, DIO_METHOD_TRACE};

// OpenGL ES has no compute shaders for the path tracer.
static size_t method_count(void) {
    return DIO_COUNT_OF(methods) - testing_on_gl();
}

static void a_pick_that_arrives_after_a_change_names_what_was_drawn(void **state) {
    for (size_t i = 0; i < method_count(); i++) {
        staged scene = stage_rows();
        picture drawn = draw(&scene, methods[i]);
        dio_readback readback = {0};
        assert_ok(dio_pick_begin(drawn.ids, 8, SIZE - 1 - 4, &readback));
        assert_ok(dio_stage_show_node(scene.stage, 0, DIO_NO_INDEX, false));
        refresh(&scene);

        bool is_ready = false;
        dio_pick pick = {0};
        dio_stage_source source = dio_stage_source_defaults();
        assert_ok(dio_readback_wait(readback));
        assert_ok(dio_pick_poll(readback, &is_ready, &pick));
        assert_ok(dio_stage_resolve_pick(scene.stage, &pick, &source));
        assert_true(source.placement == 1 && source.node == 1 && source.node_instance == 2);
        dio_readback_destroy(readback);
        discard(drawn);
        unstage(&scene);
    }
}

static void an_instance_colour_multiplies_the_base_colour(void **state) {
    staged scene = stage_rows();
    for (size_t i = 0; i < method_count(); i++) {
        picture drawn = draw(&scene, methods[i]);
        assert_color(read_pixel(drawn.target, 0, SIZE - 1), 1e-3, 0.5f, 0, 0, 1);
        assert_color(read_pixel(drawn.target, 4, SIZE - 1 - 4), 1e-3, 0, 0.5f, 0, 1);
        assert_color(read_pixel(drawn.target, 8, SIZE - 1 - 8), 1e-3, 0, 0, 0.5f, 1);
        discard(drawn);
    }
    unstage(&scene);
}

GPU_TEST_MAIN(TEST(a_pick_that_arrives_after_a_change_names_what_was_drawn),
              TEST(an_instance_colour_multiplies_the_base_colour))
