// The rules for threads in base.h. `make sanitize-threads` runs this under ThreadSanitizer; anywhere, it checks that
// the results do not depend on the threads.
#include "base/memory.h"
#include "base/table.h"
#include "gpu/backend/recording/recording.h"
#include "reliability/showcase.h"

#include <pthread.h>

// Each is past the size from which the library divides such work.
enum { MANY_INSTANCES = 20000, MANY_SURFACES = 1500, MANY_PLACEMENTS = 1200, WIDE = 768 };
enum { THREADS = 3 };

// What any thread may read.
static dio_model model;
static dio_mesh dense_mesh;
static dio_image panorama;

// cmocka's assertions belong to the main thread, so work returns a status, and a hash of what it made.
typedef struct worker {
    dio_status (*work)(struct worker *self);
    dio_recording recording;
    showcase show;
    dio_mat4 *locals, *worlds;
    dio_instance *ids;
    dio_surface *surfaces;
    uint64_t hash;
    dio_saved_error error;
} worker;

static void note(worker *self, const void *bytes, size_t size) {
    self->hash = dio_hash(self->hash, bytes, size);
}

static void *run_worker(void *argument) {
    worker *self = argument;
    self->recording = dio_recording_defaults();
    self->locals = dio_allocate(MANY_INSTANCES, sizeof *self->locals);
    self->worlds = dio_allocate(MANY_INSTANCES, sizeof *self->worlds);
    self->ids = dio_allocate(MANY_INSTANCES, sizeof *self->ids);
    self->surfaces = dio_allocate(MANY_SURFACES, sizeof *self->surfaces);
    if (dio_recording_request(&self->recording, &self->show.gpu) || dio_gpu_wait(self->show.gpu) || self->work(self)) {
        dio_save_error(&self->error);
    }
    note(self, &self->recording.draws, sizeof self->recording.draws);
    note(self, &self->recording.instances, sizeof self->recording.instances);
    close_showcase(&self->show);
    dio_free(self->locals), dio_free(self->worlds), dio_free(self->ids), dio_free(self->surfaces);
    return NULL;
}

// Once with no thread but this one; then on several at once, which share a pool of four.
static void check_on_threads(dio_status (*work)(worker *self)) {
    static worker alone, workers[THREADS];
    pthread_t threads[THREADS];
    assert_ok(dio_set_thread_count(4));
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.work = work};
        assert_int_equal(pthread_create(&threads[i], NULL, run_worker, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    worker pooled = {.work = work};
    run_worker(&pooled);
    assert_ok(dio_set_thread_count(1));
    alone = (worker){.work = work};
    run_worker(&alone);
    assert_string_equal(alone.error.message, "");
    assert_int_equal(pooled.hash, alone.hash);
    for (size_t i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].error.message, "");
        assert_int_equal(workers[i].hash, alone.hash);
    }
}

// ---- Work ----

static dio_status take_every_showcase(worker *self) {
    const step *all[] = {own_shader_steps, model_steps, renderer_steps, renderer_steps};
    for (size_t i = 0; i < DIO_COUNT_OF(all); i++) {
        self->show.method = i < 3 ? DIO_METHOD_DEFERRED : DIO_METHOD_TRACE;
        for (const step *next = all[i]; *next; next++) DIO_TRY((*next)(&self->show));
        clear_showcase(&self->show);
    }
    return DIO_OK;
}

static dio_status evaluate_hierarchy(worker *self) {
    int32_t *parents = dio_allocate(MANY_INSTANCES, sizeof *parents);
    for (int32_t i = 0; i < MANY_INSTANCES; i++) {
        parents[i] = i < 100 ? -1 : i % 100;
        self->locals[i] = moved_by((float)(i % 17) - 8, (float)(i % 13) - 6, -(float)(i % 29));
    }
    dio_hierarchy hierarchy = {0};
    dio_hierarchy_arrays arrays = dio_hierarchy_arrays_defaults();
    arrays.count = MANY_INSTANCES, arrays.parents = parents, arrays.locals = self->locals, arrays.worlds = self->worlds;
    dio_status status = dio_hierarchy_create(parents, MANY_INSTANCES, &hierarchy);
    if (!status) status = dio_hierarchy_evaluate(hierarchy, &arrays, NULL);
    dio_hierarchy_destroy(hierarchy);
    dio_free(parents);
    note(self, self->worlds, MANY_INSTANCES * sizeof *self->worlds);
    return status;
}

static dio_status fill_large_collection(worker *self) {
    dio_instances crates = self->show.crates;
    dio_transform_arrays moves = {.positions = (dio_vec3 *)&self->worlds->m[12], .position_stride = sizeof(dio_mat4)};
    DIO_TRY(evaluate_hierarchy(self));
    DIO_TRY(dio_compose_matrices(&moves, MANY_INSTANCES, self->locals, sizeof(dio_mat4)));
    DIO_TRY(dio_instances_grow(crates, MANY_INSTANCES + SHOWCASE_CRATES));
    DIO_TRY(dio_instances_add_many(crates, MANY_INSTANCES, DIO_VALUES(DIO_FLOATS("shade", 1)), self->ids));
    DIO_TRY(dio_instances_set_transforms(crates, self->ids, MANY_INSTANCES, &moves));
    DIO_TRY(dio_instances_set_attribute(crates, 0, self->ids, MANY_INSTANCES, moves.positions, sizeof(dio_mat4)));
    return dio_instances_set_worlds(crates, self->ids, MANY_INSTANCES, self->locals, MANY_INSTANCES, 0);
}

static dio_status publish_large_collection(worker *self) {
    for (const step *next = own_shader_steps; *next; next++) DIO_TRY((*next)(&self->show));
    DIO_TRY(fill_large_collection(self));
    DIO_TRY(dio_bridge_publish(self->show.bridge, NULL));
    for (size_t i = 0; i < MANY_INSTANCES; i += 8) {
        DIO_TRY(dio_instances_set_world(self->show.crates, self->ids[i], &self->locals[i + 1]));
    }
    return dio_bridge_publish(self->show.bridge, NULL);
}

static dio_status render_twice(worker *self, dio_method method) {
    showcase *show = &self->show;
    dio_frame frame;
    show->scene.method = method;
    DIO_TRY(dio_frame_begin(show->gpu, &frame));
    for (int i = 0; i < 2; i++) dio_renderer_render(show->renderer, frame, show->target, &show->scene, NULL);
    return dio_frame_submit(frame);
}

static dio_status render_large_scene(worker *self) {
    showcase *show = &self->show;
    for (const step *next = model_steps; *next; next++) DIO_TRY((*next)(show));
    DIO_TRY(fill_large_collection(self));
    for (size_t i = 0; i < MANY_SURFACES; i++) {
        dio_surface *surface = &self->surfaces[i];
        *surface = dio_surface_defaults();
        surface->id = i + 1, surface->mesh = i == 1 ? dense_mesh : show->ball;
        surface->transforms = &self->worlds[i], surface->transform_count = i > 0;
    }
    self->surfaces->instances = show->crates, self->surfaces->cull_instances = true;
    show->camera.origin.x = 0, show->scene.view = DIO_VIEW_SHADED;
    show->scene.surfaces = self->surfaces, show->scene.surface_count = MANY_SURFACES;
    DIO_TRY(render_twice(self, DIO_METHOD_FORWARD));
    return render_twice(self, DIO_METHOD_TRACE);
}

static dio_status pose_crowd(worker *self) {
    dio_stage_options options = dio_stage_defaults();
    options.placement_count = MANY_PLACEMENTS;
    dio_playback playback = dio_playback_defaults();
    playback.animation = 0;
    DIO_TRY(dio_stage_create(model, &options, &self->show.stage));
    for (uint32_t i = 0; i < MANY_PLACEMENTS; i++) {
        playback.time = i * 0.01;
        DIO_TRY(dio_stage_animate(self->show.stage, i, &playback, 1, 0));
    }
    dio_stage_content content = dio_stage_content_defaults();
    DIO_TRY(dio_stage_update(self->show.stage, &content));
    for (size_t i = 0; i < content.surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(&content, i);
        size_t poses = surface.pose_per_instance ? dio_instances_count(surface.instances) : 1;
        note(self, surface.joints, poses * surface.joint_count * sizeof(dio_mat4));
    }
    return DIO_OK;
}

static dio_status convert_pictures(worker *self) {
    showcase *show = &self->show;
    for (dio_image_format format = DIO_IMAGE_FORMAT_PNG; format <= DIO_IMAGE_FORMAT_EXR; format += 3) {
        dio_image_encode_options options = dio_image_encode_defaults();
        options.format = format;
        void *bytes = NULL;
        size_t size = 0;
        DIO_TRY(dio_image_encode(panorama, &options, &bytes, &size));
        dio_image_destroy(show->picture);
        dio_status status = dio_image_decode(bytes, size, NULL, &show->picture);
        dio_free(bytes);
        DIO_TRY(status);
    }
    dio_pixels pixels;
    DIO_TRY(dio_image_shrink_to_fit(&show->picture, WIDE / 3, NULL));
    DIO_TRY(dio_image_get_pixels(show->picture, &pixels));
    note(self, pixels.data, (size_t)pixels.width * pixels.height * sizeof(dio_rgba));
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 16, options.brdf_size = 32;
    show->environment = dio_environment_defaults();
    DIO_TRY(dio_environment_generator_create(show->gpu, &show->generator));
    return dio_environment_from_image(show->generator, panorama, &options, &show->environment);
}

// ---- Tests ----

static void separate_devices_work_on_separate_threads(void **state) {
    check_on_threads(take_every_showcase);
}

static void large_batches_share_the_pool(void **state) {
    check_on_threads(publish_large_collection);
}

static void renderers_share_a_mesh_and_the_pool(void **state) {
    dio_plane_options plane = dio_plane_defaults();
    plane.width_segments = plane.height_segments = 100;
    assert_ok(dio_mesh_plane(&plane, &dense_mesh));
    check_on_threads(render_large_scene);
    dio_mesh_destroy(dense_mesh);
}

static void stages_share_a_model(void **state) {
    assert_ok(dio_model_load(SHOWCASE_MODEL, NULL, &model));
    check_on_threads(pose_crowd);
    dio_model_destroy(model);
}

static void threads_share_an_image(void **state) {
    assert_ok(dio_studio_image_create(WIDE, &panorama));
    check_on_threads(convert_pictures);
    dio_image_destroy(panorama);
}

TEST_MAIN(TEST(separate_devices_work_on_separate_threads), TEST(large_batches_share_the_pool),
          TEST(renderers_share_a_mesh_and_the_pool), TEST(stages_share_a_model), TEST(threads_share_an_image))
