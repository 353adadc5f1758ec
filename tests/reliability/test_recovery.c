// On a real device, a showcase that meets a fault and takes the step again draws the same picture as one that meets
// none. That shows that what failed to be uploaded is uploaded later.
#include "gpu/device.h"
#include "reliability/showcase.h"
#include "support/gpu.h"

#include <diorama/interop.h>

#include <string.h>

// ---- The real back end, with entries that fail when they are told to ----

static const gpu_backend *real;
static size_t calls, failing_call;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists
#define UNRELIABLE(entry, parameters, arguments)                                                      \
    static dio_status unreliable_##entry parameters {                                                 \
        if (++calls == failing_call) return dio_fail(DIO_OUT_OF_MEMORY, "gpu", #entry " was failed"); \
        return real->entry arguments;                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
UNRELIABLE(create_buffer, (void *d, uint32_t usage, size_t size, void **out), (d, usage, size, out))
UNRELIABLE(create_texture, (void *d, const gpu_texture_desc *desc, void **out), (d, desc, out))
UNRELIABLE(create_view, (void *d, void *texture, const gpu_view_desc *desc, void **out), (d, texture, desc, out))
UNRELIABLE(upload_buffer, (void *d, void *to, size_t at, size_t size, void **out), (d, to, at, size, out))
UNRELIABLE(upload_texture, (void *d, const gpu_texels *to, uint32_t pitch, void **out), (d, to, pitch, out))
UNRELIABLE(copy_buffer, (void *d, const gpu_buffer_copy *copy), (d, copy))
UNRELIABLE(submit, (void *d, const gpu_command_list *list), (d, list))
// clang-format on

static dio_gpu open_another_gpu(void) {
    dio_gpu_options options = test_gpu_options();
    dio_gpu gpu;
    assert_ok(dio_gpu_create(&options, &gpu));
    return gpu;
}

static dio_gpu open_unreliable_gpu(void) {
    static gpu_backend unreliable;
    dio_gpu gpu = open_another_gpu();
    gpu_device *device = dio_device_get(gpu);
    real = device->backend, unreliable = *real, device->backend = &unreliable;
    unreliable.create_buffer = unreliable_create_buffer, unreliable.create_texture = unreliable_create_texture;
    unreliable.create_view = unreliable_create_view, unreliable.upload_buffer = unreliable_upload_buffer;
    unreliable.upload_texture = unreliable_upload_texture, unreliable.copy_buffer = unreliable_copy_buffer;
    unreliable.submit = unreliable_submit;
    return gpu;
}

// ---- Tests ----

typedef struct picture {
    uint32_t pixels[SHOWCASE_SIZE * SHOWCASE_SIZE];
} picture;

static picture take_picture(showcase *show) {
    dio_pixels pixels;
    picture taken;
    assert_ok(dio_image_get_pixels(show->picture, &pixels));
    memcpy(&taken, pixels.data, sizeof taken);
    clear_showcase(show);
    return taken;
}

static picture undisturbed_picture(showcase *show, const step *steps) {
    perform(show, steps);
    picture taken = take_picture(show);
    assert_memory_not_equal(taken.pixels, taken.pixels + 1, sizeof taken - 4);
    return taken;
}

static bool try_fault(showcase *show, const step *steps, bool is_allocation, size_t successes) {
    if (is_allocation) fail_allocation_after(successes);
    failing_call = is_allocation ? 0 : calls + successes + 1;
    for (; *steps; steps++) {
        dio_status status = (*steps)(show);
        assert_ok(status == DIO_OUT_OF_MEMORY ? (*steps)(show) : status);
    }
    bool was_reached = is_allocation ? stop_failing_allocations() : calls >= failing_call;
    failing_call = 0;
    return was_reached;
}

static void try_faults(const step *steps, dio_method method) {
    showcase show = {.gpu = open_unreliable_gpu(), .method = method};
    picture expected = undisturbed_picture(&show, steps);
    for (int is_allocation = 0; is_allocation < 2; is_allocation++) {
        size_t successes = 0;
        for (bool was_reached = true; was_reached; successes++) {
            was_reached = try_fault(&show, steps, is_allocation, successes);
            picture actual = take_picture(&show);
            if (memcmp(&actual, &expected, sizeof actual) == 0) continue;
            fail_msg("the picture differs after %s %zu: %s", is_allocation ? "allocation" : "call", successes,
                     dio_last_error()->message);
        }
        assert_true(successes > 5);
    }
    close_showcase(&show);
}

static void own_shaders_draw_the_same_after_any_fault(void **state) {
    try_faults(own_shader_steps, DIO_METHOD_FORWARD);
}

static void a_model_is_drawn_the_same_after_any_fault(void **state) {
    if (!testing_in_full()) skip();
    try_faults(model_steps, DIO_METHOD_FORWARD);
}

static void each_method_draws_the_same_after_any_fault(void **state) {
    if (!testing_in_full()) skip(); // the scene has many shaders to compile
    for (dio_method method = DIO_METHOD_FORWARD; method <= DIO_METHOD_TRACE; method++)
        try_faults(renderer_steps, method);
}

static void several_views_draw_the_same_after_any_fault(void **state) {
    if (!testing_in_full()) skip();
    try_faults(view_steps, DIO_METHOD_FORWARD);
}

// Each step in turn is the first to meet the loss.
static void lose_device_before_each_step(const step *steps) {
    showcase show = {.gpu = open_another_gpu()};
    picture expected = undisturbed_picture(&show, steps);
    for (const step *doomed = steps; *doomed; doomed++) {
        dio_wgpu_device device;
        assert_ok(dio_gpu_get_wgpu(show.gpu, &device));
        dio_status status = DIO_OK;
        for (const step *next = steps; *next && !status; next++) {
            if (next == doomed) wgpuDeviceDestroy(device.device);
            status = (*next)(&show);
        }
        assert_fails(status, DIO_GPU_LOST, "lost");
        close_showcase(&show);
        show = (showcase){.gpu = open_another_gpu()};
    }
    picture actual = undisturbed_picture(&show, steps);
    assert_memory_equal(&actual, &expected, sizeof actual);
    close_showcase(&show);
}

static void a_lost_device_is_reported_and_a_new_one_draws_the_same(void **state) {
    lose_device_before_each_step(testing_in_full() ? renderer_steps : model_steps);
}

GPU_TEST_MAIN(TEST(own_shaders_draw_the_same_after_any_fault), TEST(a_model_is_drawn_the_same_after_any_fault),
              TEST(each_method_draws_the_same_after_any_fault), TEST(several_views_draw_the_same_after_any_fault),
              TEST(a_lost_device_is_reported_and_a_new_one_draws_the_same))
