#include "reliability/showcase.h"

void perform(showcase *show, const step *steps) {
    for (; *steps; steps++) assert_ok((*steps)(show));
}

void clear_showcase(showcase *show) {
    dio_renderer_destroy_frame(show->renderer, 0);
    dio_target_destroy(show->target);
    dio_image_destroy(show->picture);
    dio_instances_destroy(show->crates);
    dio_mesh_destroy(show->ball);
    dio_mesh_destroy(show->limb);
    dio_image_destroy(show->checks);
    dio_image_destroy(show->stripes);
    dio_shader_destroy(show->shader);
    dio_geometry_destroy(show->geometry);
    dio_bridge_destroy(show->bridge);
    dio_draw_destroy(show->draw);
    dio_bundle_destroy(show->bundle);
    dio_texture_destroy(show->painted);
    dio_texture_destroy(show->ids);
    dio_texture_destroy(show->velocity);
    dio_instances_destroy(show->tinted);
    for (size_t i = 0; i < SHOWCASE_PARTS; i++) dio_mesh_destroy(show->parts[i]);
    dio_environment_generator_destroy(show->generator);
    dio_environment_destroy(&show->environment);
    dio_model_destroy(show->model);
    dio_stage_destroy(show->stage);
    *show = (showcase){.gpu = show->gpu,
                       .method = show->method,
                       .renderer = show->renderer,
                       .hook = show->hook,
                       .pass_shader = show->pass_shader};
}

void close_showcase(showcase *show) {
    dio_gpu_destroy(show->gpu);
    dio_hook_destroy(show->hook);
    clear_showcase(show);
}

dio_mat4 moved_by(float x, float y, float z) {
    return (dio_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

static dio_status fill_with_crates(showcase *show, uint32_t count) {
    DIO_TRY(dio_instances_grow(show->crates, count));
    for (uint32_t i = dio_instances_count(show->crates); i < count; i++) {
        dio_mat4 world = moved_by((float)(i % 7) - 3, (float)(i % 5) - 2, -(float)i / 4);
        dio_instance *id = &show->crate_ids[i];
        assert_ok(dio_instances_add(show->crates, DIO_VALUES(DIO_FLOATS("shade", (float)i / 50 + 0.2f)), id));
        assert_ok(dio_instances_set_world(show->crates, *id, &world));
    }
    return DIO_OK;
}

dio_status make_target_and_crates(showcase *show) {
    dio_target_options target = dio_target_defaults();
    target.depth_format = DIO_FORMAT_DEPTH32_FLOAT;
    dio_sphere_options ball = dio_sphere_defaults();
    ball.width_segments = ball.height_segments = 8;
    DIO_TRY(dio_gpu_wait(show->gpu));
    ONCE(show->target, dio_target_create(show->gpu, SHOWCASE_SIZE, SHOWCASE_SIZE, &target, &show->target));
    ONCE(show->ball, dio_mesh_sphere(&ball, &show->ball));
    ONCE(show->crates,
         dio_instances_create(0, DIO_INSTANCE_ATTRIBUTES({"shade", DIO_INSTANCE_FLOAT32, NULL}), &show->crates));
    return fill_with_crates(show, SHOWCASE_CRATES / 2);
}

dio_status add_crates(showcase *show) {
    dio_mat4 world = moved_by(0.3f, 0.3f, 0.5f);
    DIO_TRY(fill_with_crates(show, SHOWCASE_CRATES));
    return dio_instances_set_world(show->crates, show->crate_ids[0], &world);
}

dio_status read_picture(showcase *show) {
    return dio_target_read_image(show->target, &show->picture);
}
