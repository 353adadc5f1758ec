// Adapters, several devices, a lost one, the application's own, the frame loop, and failures at every step.
#include "fixtures.h"

#include "base/memory.h"
#include "gpu/backend/recording/recording.h"

#include <diorama/interop.h>
#include <diorama/loop.h>

#include <wgpu.h>

#include <math.h>
#include <string.h>

static dio_gpu open_another(void) {
    dio_gpu_options options = test_gpu_options();
    dio_gpu gpu = {0};
    assert_ok(dio_gpu_create(&options, &gpu));
    return gpu;
}

static void assert_renders_on(dio_gpu gpu, dio_target *target, dio_draw *paint) {
    dio_shader shader = {0};
    assert_ok(dio_target_create(gpu, 1, 1, NULL, target));
    assert_ok(dio_shader_create(gpu, PAINT_WGSL, NULL, &shader));
    assert_ok(dio_effect_create(shader, NULL, paint));
    assert_ok(dio_draw_set(*paint, DIO_VALUES(DIO_FLOATS("color", 0, 1, 1, 1))));
    assert_ok(render(*target, *paint, NULL));
    assert_color(read_pixel(*target, 0, 0), 0, 0, 1, 1, 1);
}

static void adapters_are_listed_and_chosen_without_falling_back(void **state) {
    dio_adapter adapters[16];
    size_t count = 0, row = 0;
    assert_ok(dio_list_adapters(adapters, 16, &count));
    while (row < count && memcmp(&adapters[row], &test_gpu_info()->adapter, sizeof *adapters) != 0) row++;
    assert_true(row < count);
    dio_gpu_options options = dio_gpu_defaults();
    options.adapter = (int32_t)row;
    dio_gpu gpu = {0};
    dio_gpu_info info = dio_gpu_info_defaults();
    assert_ok(dio_gpu_create(&options, &gpu));
    assert_ok(dio_gpu_get_info(gpu, &info));
    assert_memory_equal(&info.adapter, &adapters[row], sizeof *adapters);
    assert_int_equal(test_gpu_info()->max_texture_size, 8192);
    assert_true(info.max_texture_size > 8192);

    dio_target target = {0};
    dio_draw paint = {0};
    assert_renders_on(gpu, &target, &paint);
    assert_fails(render(target, make_paint(NULL, 0, 0, 0, 0), NULL), DIO_GPU_FOREIGN, "another device");
    dio_gpu_destroy(gpu);
    assert_fails(dio_gpu_wait(gpu), DIO_GPU_DISPOSED, "destroyed");
    assert_fails(dio_target_resize(target, 2, 2), DIO_HANDLE, "destroyed");
    assert_next_frame_renders();

    options.backend = DIO_BACKEND_METAL;
    assert_fails(dio_gpu_create(&options, &gpu), DIO_GPU_UNAVAILABLE, "metal");
    options.backend = DIO_BACKEND_AUTO;
    options.adapter = (int32_t)count;
    assert_fails(dio_gpu_create(&options, &gpu), DIO_GPU_UNAVAILABLE, "row");
    options.frames_in_flight = 0;
    assert_fails(dio_gpu_create(&options, &gpu), DIO_ARGUMENT, "frames_in_flight");
}

// Each round makes a different call the first to meet the loss.
static void a_lost_device_is_reported(void **state) {
    for (int first = 0; first < 4; first++) {
        dio_gpu gpu = open_another();
        dio_target target = {0};
        dio_draw paint = {0};
        dio_buffer buffer = {0};
        dio_readback readback = {0};
        dio_wgpu_device device;
        assert_renders_on(gpu, &target, &paint);
        assert_ok(dio_readback_from_texture(dio_target_color(target, 0), NULL, &readback));
        assert_ok(dio_buffer_create(gpu, 0, "sent", 4, &buffer));
        assert_ok(dio_gpu_get_wgpu(gpu, &device));
        wgpuDeviceDestroy(device.device);
        char bytes[4];
        if (first == 1) assert_fails(dio_gpu_wait(gpu), DIO_GPU_LOST, "lost");
        if (first == 2) assert_fails(dio_readback_get_bytes(readback, bytes, 4), DIO_GPU_LOST, "lost");
        if (first != 3) assert_fails(render(target, paint, NULL), DIO_GPU_LOST, "lost");
        if (first != 3) assert_fails(dio_buffer_create(gpu, 0, NULL, 4, &buffer), DIO_GPU_LOST, "lost");
        dio_gpu_destroy(gpu);
    }
    assert_next_frame_renders();
}

// ---- webgpu.h ----

static void clear_to_green(const dio_wgpu_encoding *encoding, void *user) {
    WGPURenderPassColorAttachment color = {
        NULL, encoding->color, WGPU_DEPTH_SLICE_UNDEFINED, NULL, WGPULoadOp_Clear, WGPUStoreOp_Store, {0, 1, 0, 1}};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoding->encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &color});
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

// With whatever pipeline is set, if there is one.
static void draw_again(const dio_wgpu_encoding *encoding, void *user) {
    wgpuRenderPassEncoderDraw(encoding->pass, 3, 1, 0, 0);
}

static void the_application_encodes_into_a_frame(void **state) {
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_draw_options additive = dio_effect_defaults();
    additive.blend = DIO_BLEND_ADDITIVE;
    dio_draw paint = make_paint(&additive, 0.2F, 0, 0, 0);
    dio_pass_options keep = dio_pass_defaults();
    keep.color_load = DIO_LOAD_KEEP;
    dio_frame frame = begin_frame();
    dio_frame_encode_wgpu(frame, target, clear_to_green, NULL);
    dio_frame_begin_pass(frame, target, &keep);
    dio_frame_draw(frame, paint, 1);
    dio_frame_draw_wgpu(frame, draw_again, NULL);
    dio_frame_draw(frame, paint, 1);
    assert_ok(dio_frame_submit(frame));
    assert_color(read_pixel(target, 0, 0), BYTE, 0.6F, 1, 0, 1);

    frame = begin_frame();
    dio_frame_begin_pass(frame, target, NULL);
    dio_frame_draw_wgpu(frame, draw_again, NULL);
    assert_fails(dio_frame_submit(frame), DIO_GPU_VALIDATION, "pipeline");
    assert_next_frame_renders();
}

static void take_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *out,
                        void *unused) {
    *(WGPUDevice *)out = device;
}

static void ignore_loss(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message, void *user,
                        void *unused) {
}

// It has no callback for errors, so one outside a scope would abort.
static void the_applications_device_and_texture_are_adopted(void **state) {
    if (testing_on_gl()) skip(); // whose limits are below those of a default request
    dio_wgpu_device theirs;
    assert_ok(dio_gpu_get_wgpu(test_gpu(), &theirs));
    WGPUCallbackMode mode = WGPUCallbackMode_AllowSpontaneous;
    WGPUDeviceDescriptor wanted = {.deviceLostCallbackInfo = {NULL, mode, ignore_loss, NULL, NULL}};
    wgpuAdapterRequestDevice(theirs.adapter, &wanted,
                             (WGPURequestDeviceCallbackInfo){NULL, mode, take_device, &theirs.device, NULL});
    dio_gpu gpu = {0};
    assert_ok(dio_gpu_from_wgpu(&theirs, NULL, &gpu));
    WGPUTextureDescriptor descriptor = {.usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {1, 1, 1},
                                        .format = dio_format_to_wgpu(DIO_FORMAT_RG8_UNORM),
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    WGPUTexture native = wgpuDeviceCreateTexture(theirs.device, &descriptor), lent = NULL;
    dio_texture texture = {0};
    assert_fails(dio_texture_from_wgpu(gpu, native, DIO_TEXTURE_CUBE, &texture), DIO_ARGUMENT, "kind");
    assert_ok(dio_texture_from_wgpu(gpu, native, DIO_TEXTURE_2D, &texture));
    assert_ok(dio_texture_get_wgpu(texture, &lent));
    assert_ptr_equal(lent, native);
    wgpuTextureRelease(native);
    uint64_t version = dio_texture_version(texture);
    assert_ok(dio_texture_touch(texture));
    assert_true(dio_texture_version(texture) > version);
    WGPUBuffer lent_buffer = NULL;
    assert_ok(dio_buffer_get_wgpu(make_buffer(DIO_BUFFER_INDEX, NULL, 48), &lent_buffer));
    assert_true(wgpuBufferGetSize(lent_buffer) == 48 && wgpuBufferGetUsage(lent_buffer) & WGPUBufferUsage_Index);

    dio_target target = {0};
    dio_draw paint = {0};
    dio_shader shader;
    assert_renders_on(gpu, &target, &paint);
    assert_fails(dio_shader_create(gpu, "const a = b;", NULL, &shader), DIO_WGSL_COMPILE, "b");
    assert_ok(dio_target_from_textures(&(dio_attachment){texture, 0, 0}, 1, NULL, &target));
    assert_ok(render(target, paint, NULL));
    assert_color(read_pixel(target, 0, 0), 0, 0, 1, 0, 1);
    wgpuDeviceDestroy(theirs.device);
    assert_fails(render(target, paint, NULL), DIO_GPU_LOST, "lost");
    wgpuDeviceRelease(theirs.device);
    dio_gpu_destroy(gpu);
}

// ---- The loop ----

typedef struct loop_log {
    dio_clock clocks[8];
    size_t frames;
    dio_gpu started;
    dio_status finished, third_result;
} loop_log;

static dio_status start_loop(dio_gpu gpu, void *user) {
    ((loop_log *)user)->started = gpu;
    return dio_gpu_get_info(gpu, (dio_gpu_info[]){dio_gpu_info_defaults()});
}

static dio_status step_loop(dio_frame frame, const dio_clock *clock, void *user) {
    loop_log *log = user;
    log->clocks[log->frames++] = *clock;
    if (log->frames == 2) assert_ok(dio_loop_advance(dio_frame_gpu(frame), 10));
    if (log->frames == 4) dio_loop_stop(dio_frame_gpu(frame));
    return log->frames == 3 ? log->third_result : DIO_OK;
}

static dio_status finish_loop(dio_gpu gpu, dio_status status, void *user) {
    return ((loop_log *)user)->finished = status;
}

static void the_loop_waits_for_the_device_and_keeps_time(void **state) {
    dio_recording recording = dio_recording_defaults();
    recording.polls_to_open = 2;
    dio_gpu gpu = {0};
    bool is_ready = true;
    dio_frame frame;
    assert_ok(dio_recording_request(&recording, &gpu));
    assert_ok(dio_gpu_poll(gpu, &is_ready));
    assert_false(is_ready);
    assert_fails(dio_frame_begin(gpu, &frame), DIO_STATE, "ready");

    loop_log log = {0};
    dio_loop_options options = {sizeof options, start_loop, step_loop, finish_loop, &log, 0, 0.25, 8};
    assert_ok(dio_loop_run(gpu, &options));
    assert_int_equal(log.started.id, gpu.id);
    assert_int_equal(log.frames, 4);
    assert_memory_equal(log.clocks, ((dio_clock[]){{0, 0, 0}, {0.25, 0.25, 1}, {10.25, 10, 2}, {10.5, 0.25, 3}}),
                        4 * sizeof(dio_clock));

    log = (loop_log){.third_result = DIO_IO};
    options.fixed_step = 0;
    options.max_fps = 100;
    assert_fails(dio_loop_run(gpu, &options), DIO_IO, "frame");
    assert_int_equal(log.finished, DIO_IO);
    assert_true(log.clocks[1].delta_time >= 0.00999);
    log = (loop_log){0};
    options.frame_limit = 1;
    assert_ok(dio_loop_run(gpu, &options));
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    assert_ok(dio_gpu_get_counters(gpu, &counters));
    assert_int_equal(counters.frames_submitted, 4 + 2 + 1);
    assert_int_equal(counters.frames_dropped, 1);
    options.max_fps = NAN;
    assert_fails(dio_loop_run(gpu, &options), DIO_ARGUMENT, "max_fps");
    dio_gpu_destroy(gpu);
}

// ---- Failures ----

// A step that fails does so for lack of memory, changes nothing, and works the second time.
#define retry(call)                                     \
    do {                                                \
        dio_status first_try = (call);                  \
        if (first_try == DIO_OK) break;                 \
        assert_int_equal(first_try, DIO_OUT_OF_MEMORY); \
        assert_ok(call);                                \
    } while (0)

typedef struct workload {
    dio_gpu gpu;
    dio_target target;
    dio_texture texture;
    dio_draw crates, load;
    dio_bundle bundle;
    dio_compute compute;
    dio_timer timer;
} workload;

static dio_status submit_workload(const workload *work) {
    dio_frame frame = {0};
    dio_status status = dio_frame_begin(work->gpu, &frame);
    if (status) return status;
    dio_frame_start_timer(frame, work->timer);
    dio_frame_write_texture(frame, work->texture, &(dio_region){0, 0, 0, 0, 1, 1, 1}, "rgba", 4, 0);
    dio_frame_generate_mips(frame, work->texture, 0, 1);
    dio_frame_dispatch(frame, work->compute, 1, 1, 1);
    dio_frame_begin_pass(frame, work->target, NULL);
    dio_frame_draw(frame, work->crates, 1);
    dio_frame_draw_bundle(frame, work->bundle);
    dio_frame_stop_timer(frame, work->timer);
    return dio_frame_submit(frame);
}

static void run_workload(dio_gpu gpu, dio_instances crates, dio_mesh mesh) {
    workload work = {.gpu = gpu};
    dio_geometry geometry = {0};
    dio_bridge bridge = {0};
    dio_shader shader = {0};
    dio_slot slot = {0};
    dio_target_options target = dio_target_defaults();
    target.samples = 4;
    dio_texture_options texture = dio_texture_defaults();
    texture.mips = 2;
    retry(dio_gpu_wait(gpu));
    retry(dio_target_create(gpu, 1, 1, &target, &work.target));
    retry(dio_target_resize(work.target, 2, 1));
    retry(dio_texture_create(gpu, 2, 1, &texture, &work.texture));
    retry(dio_texture_write(work.texture, NULL, "rgbargba", 8, 0));
    retry(dio_geometry_from_mesh(gpu, mesh, &geometry));
    retry(dio_bridge_create(gpu, crates, geometry, NULL, &bridge));
    retry(dio_bridge_publish(bridge, NULL));
    retry(dio_shader_create(gpu, CRATES_WGSL "@compute @workgroup_size(1) fn cs_main() {}", NULL, &shader));
    retry(dio_draw_create(shader, dio_bridge_geometry(bridge), NULL, &work.crates));
    retry(dio_compute_create(shader, NULL, &work.compute));
    retry(dio_shader_create(gpu, LOAD_WGSL, NULL, &shader));
    retry(dio_effect_create(shader, NULL, &work.load));
    retry(dio_draw_set(work.load, DIO_VALUES(DIO_RESOURCE("picture", work.texture))));
    retry(dio_shader_replace(shader, PAINT_WGSL));
    retry(dio_draw_find(work.load, "color", &slot));
    retry(dio_bundle_create(work.target, &work.bundle));
    retry(dio_bundle_draw(work.bundle, work.load, 1));
    retry(dio_draw_set_slot(work.load, slot, DIO_FLOATS(NULL, 1, 1, 1, 1)));
    retry(dio_timer_create(gpu, &work.timer));
    retry(submit_workload(&work));
    dio_image image = {0};
    retry(dio_target_read_image(work.target, &image));
    dio_image_destroy(image);
}

static void every_allocation_and_back_end_call_may_fail(void **state) {
    if (testing_on_gl()) skip(); // nothing here depends on the real device
    dio_instances crates = make_crates(1);
    add_crate(crates, 0, 1, (dio_rgb){1, 0, 0}, 0);
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = (dio_vec3[3]){{0, 0, 0}};
    data.vertex_count = 3;
    dio_mesh mesh = {0};
    assert_ok(dio_mesh_create(&data, &mesh));
    size_t blocks = dio_live_allocations();
    for (int fails_memory = 0; fails_memory < 2; fails_memory++) {
        size_t step = 0;
        for (bool was_reached = true; was_reached; step++) {
            dio_recording recording = dio_recording_defaults();
            if (fails_memory) fail_allocation_after(step);
            recording.failing_call = fails_memory ? 0 : step + 1;
            dio_gpu gpu = {0};
            retry(dio_recording_request(&recording, &gpu));
            run_workload(gpu, crates, mesh);
            dio_gpu_destroy(gpu);
            was_reached = stop_failing_allocations() || (!fails_memory && recording.calls > step);
            assert_int_equal(recording.draws, 3);
            assert_int_equal(recording.live_objects, 0);
            assert_int_equal(dio_live_allocations(), blocks);
        }
        assert_true(step > 30);
    }
    dio_instances_destroy(crates);
    dio_mesh_destroy(mesh);
}

static dio_gpu open_with_effect(dio_recording *recording, dio_target *out_target, dio_draw *out_load) {
    dio_gpu gpu = {0};
    dio_shader shader = {0};
    assert_ok(dio_recording_request(recording, &gpu));
    assert_ok(dio_gpu_wait(gpu));
    assert_ok(dio_target_create(gpu, 1, 1, NULL, out_target));
    assert_ok(dio_shader_create(gpu, LOAD_WGSL, NULL, &shader));
    assert_ok(dio_effect_create(shader, NULL, out_load));
    return gpu;
}

static void long_unused_bind_groups_are_let_go(void **state) {
    enum { TEXTURES = 5000 };
    dio_recording recording = dio_recording_defaults();
    dio_target target = {0};
    dio_draw load = {0};
    dio_gpu gpu = open_with_effect(&recording, &target, &load);
    for (int i = 0; i < TEXTURES + 600; i++) {
        dio_texture texture = {0};
        if (i < TEXTURES) {
            assert_ok(dio_texture_create(gpu, 1, 1, NULL, &texture));
            assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", texture))));
        }
        assert_ok(render(target, load, NULL));
    }
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    assert_ok(dio_gpu_get_counters(gpu, &counters));
    assert_int_equal(counters.bind_groups_created, TEXTURES);
    assert_true(recording.live_objects < 2 * TEXTURES + TEXTURES / 2); // each texture, its view, and few of the groups
    dio_gpu_destroy(gpu);
}

static void churn_keeps_memory_flat_and_repeats_add_no_state(void **state) {
    dio_recording recording = dio_recording_defaults();
    dio_target target = {0};
    dio_draw load = {0};
    dio_gpu gpu = open_with_effect(&recording, &target, &load);
    size_t objects = 0, blocks = 0;
    for (int round = 0; round < 500; round++) {
        dio_texture texture = {0};
        dio_frame frame = {0};
        assert_ok(dio_texture_create(gpu, 1, 1, NULL, &texture));
        assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", texture))));
        assert_ok(dio_frame_begin(gpu, &frame));
        dio_frame_begin_pass(frame, target, NULL);
        for (int i = 0; i < 10; i++) dio_frame_draw(frame, load, 1);
        dio_texture_destroy(texture);
        assert_ok(dio_frame_submit(frame));
        if (round == 0) objects = recording.live_objects, blocks = dio_live_allocations();
    }
    assert_int_equal(recording.live_objects, objects);
    assert_int_equal(dio_live_allocations(), blocks);
    assert_int_equal(recording.commands, 500 * (2 + 2 + 10)); // the pass's ends, a pipeline and a group, and the draws
    recording.is_lost = true;
    assert_fails(dio_gpu_poll(gpu, NULL), DIO_GPU_LOST, "lost");
    dio_gpu_destroy(gpu);
}

static size_t count_wgpu_buffers(dio_gpu gpu) {
    dio_wgpu_device device = {0};
    WGPUGlobalReport report;
    assert_ok(dio_gpu_get_wgpu(gpu, &device));
    wgpuGenerateReport(device.instance, &report);
    return report.hub.buffers.numKeptFromUser;
}

enum { LARGE_UPLOAD = 5 << 20 };

static void upload_in_submits(dio_gpu gpu, dio_buffer buffer, size_t size, int writes, int submits) {
    static char zeros[LARGE_UPLOAD];
    for (int i = 0; i < submits; i++) {
        for (int k = 0; k < writes; k++) assert_ok(dio_buffer_write(buffer, 0, zeros, size));
        assert_ok(dio_gpu_wait(gpu));
    }
}

static void staging_that_a_late_frame_needed_is_kept_until_uploads_shrink(void **state) {
    dio_gpu gpu = open_another();
    dio_buffer buffer;
    assert_ok(dio_buffer_create(gpu, DIO_BUFFER_VERTEX, NULL, LARGE_UPLOAD, &buffer));
    size_t own = count_wgpu_buffers(gpu);
    upload_in_submits(gpu, buffer, LARGE_UPLOAD, 2, 1);
    upload_in_submits(gpu, buffer, LARGE_UPLOAD, 1, 70);
    assert_int_equal(count_wgpu_buffers(gpu), own + 2);
    upload_in_submits(gpu, buffer, 16, 1, 70);
    assert_int_equal(count_wgpu_buffers(gpu), own + 1);
    dio_gpu_destroy(gpu);
}

static void a_device_has_what_is_required_or_does_not_open(void **state) {
    dio_gpu_options options = test_gpu_options();
    dio_gpu_info required = *test_gpu_info();
    options.required = &required;
    dio_gpu gpu = {0};
    assert_ok(dio_gpu_create(&options, &gpu));
    dio_gpu_destroy(gpu);
    required.max_storage_size++;
    assert_fails(dio_gpu_create(&options, &gpu), DIO_UNSUPPORTED, "required.max_storage_size");
    required = dio_gpu_info_defaults();
    required.has_layer_views = true;
    if (testing_on_gl()) assert_fails(dio_gpu_create(&options, &gpu), DIO_UNSUPPORTED, "required.has_layer_views");
    required.struct_size = 0;
    assert_fails(dio_gpu_create(&options, &gpu), DIO_OPTIONS, "options.required");
}

GPU_TEST_MAIN(TEST(a_device_has_what_is_required_or_does_not_open),
              TEST(adapters_are_listed_and_chosen_without_falling_back), TEST(a_lost_device_is_reported),
              TEST(the_application_encodes_into_a_frame), TEST(the_applications_device_and_texture_are_adopted),
              TEST(the_loop_waits_for_the_device_and_keeps_time), TEST(every_allocation_and_back_end_call_may_fail),
              TEST(staging_that_a_late_frame_needed_is_kept_until_uploads_shrink),
              TEST(long_unused_bind_groups_are_let_go), TEST(churn_keeps_memory_flat_and_repeats_add_no_state))
