// The GPU layer in the life of a process: other libraries, forks, exit and limits. Each test runs in a child of its
// own, since what it does lasts for the process. This one never opens a device.
#include "support/gpu.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77, HANG_SECONDS = 120 };

// In a child, where cmocka's assertions would go on to the next test.
#define require(condition) check_in_child(condition, #condition)

static void check_in_child(bool holds, const char *text) {
    if (holds) return;
    fprintf(stderr, "%s is false; last error: %s\n", text, dio_last_error()->message);
    _exit(1);
}

static int run_in_child(void (*scenario)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(HANG_SECONDS);
        scenario();
        _exit(0);
    }
    int end = 0;
    return waitpid(child, &end, 0) == child && WIFEXITED(end) ? WEXITSTATUS(end) : -1;
}

static void assert_in_child(void (*scenario)(void)) {
    int status = run_in_child(scenario);
    if (status == SKIPPED) skip();
    assert_int_equal(status, 0);
}

static dio_gpu gpu;
static dio_target target;
static dio_draw effect;

static dio_status open_and_draw(uint32_t side) {
    dio_shader shader = {0};
    dio_status status = dio_gpu_create(NULL, &gpu);
    if (!status) status = dio_target_create(gpu, side, side, NULL, &target);
    if (!status)
        status =
            dio_shader_create(gpu, "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }", NULL, &shader);
    if (!status) status = dio_effect_create(shader, NULL, &effect);
    return status ? status : dio_draw_submit(effect, target, 1);
}

static dio_adapter adapter_in_use(void) {
    dio_gpu_info info = dio_gpu_info_defaults();
    require(!dio_gpu_get_info(gpu, &info));
    return info.adapter;
}

// ---- Choosing a driver ----

static void require_vulkan(void) {
    require(!open_and_draw(4) && !dio_gpu_wait(gpu));
    require(adapter_in_use().backend == DIO_BACKEND_VULKAN);
}

static void list_twice_then_open(void) {
    size_t first = 0, second = 0;
    require(!dio_list_adapters(NULL, 0, &first) && !dio_list_adapters(NULL, 0, &second));
    require(first == second);
    require_vulkan();
}

static void open_after_the_systems_egl(void) {
    if (!dlopen("libEGL_mesa.so.0", RTLD_NOW)) _exit(getenv("CI") ? 1 : SKIPPED);
    require_vulkan();
}

static void vulkan_outlasts_listing_adapters(void **state) {
    assert_in_child(list_twice_then_open);
}

static void vulkan_opens_after_another_librarys_egl(void **state) {
    assert_in_child(open_after_the_systems_egl);
}

static void count_warning(dio_severity severity, const dio_error *error, void *count) {
    *(int *)count += severity == DIO_SEVERITY_WARNING && strstr(error->message, "using OpenGL");
}

static void open_without_vulkan(void) {
    static int warnings;
    setenv("VK_DRIVER_FILES", "/dev/null", 1);
    dio_set_message_callback(count_warning, &warnings);
    dio_gpu_options named = dio_gpu_defaults();
    named.backend = DIO_BACKEND_GL;
    if (dio_gpu_create(&named, &gpu)) _exit(getenv("CI") ? 1 : SKIPPED);
    require(warnings == 0);
    require(!dio_gpu_create(NULL, &gpu) && adapter_in_use().backend == DIO_BACKEND_GL);
    require(warnings == 1);
}

static void falling_back_to_opengl_is_a_warning(void **state) {
    assert_in_child(open_without_vulkan);
}

// ---- Forks ----

static dio_frame open_frame;

static void use_the_parents_device(void) {
    dio_gpu another = {0};
    size_t count = 0;
    require(dio_gpu_wait(gpu) == DIO_STATE && strstr(dio_last_error()->message, "forked"));
    require(dio_draw_submit(effect, target, 1) == DIO_STATE);
    require(dio_frame_submit(open_frame) == DIO_STATE);
    require(dio_gpu_create(NULL, &another) == DIO_STATE);
    require(dio_list_adapters(NULL, 0, &count) == DIO_STATE);
    dio_frame_cancel(open_frame);
    dio_target_destroy(target);
    dio_gpu_destroy(gpu);
}

static void fork_with_and_without_a_device(void) {
    require(!open_and_draw(4) && !dio_frame_begin(gpu, &open_frame));
    require(run_in_child(use_the_parents_device) == 0);
    require(!dio_frame_submit(open_frame) && !dio_gpu_wait(gpu));
    dio_gpu_destroy(gpu);
    require(run_in_child(require_vulkan) == 0);
}

static void a_child_forked_beside_a_device_gets_errors(void **state) {
    assert_in_child(fork_with_and_without_a_device);
}

// ---- Exit ----

static dio_readback in_flight;

// Stands for the destructor of a static that the driver's compiler made after the submit.
static void require_finished_work(void) {
    bool is_ready = false;
    require(!dio_readback_poll(in_flight, &is_ready) && is_ready);
    _exit(0);
}

static void exit_at_once(void) {
    require(!open_and_draw(2048));
    if (adapter_in_use().type != DIO_ADAPTER_CPU) _exit(SKIPPED);
    require(!dio_draw_submit(effect, target, 20) &&
            !dio_readback_from_texture(dio_target_color(target, 0), NULL, &in_flight));
    require(atexit(require_finished_work) == 0);
    exit(1);
}

static void exit_waits_for_a_driver_on_the_cpu(void **state) {
    assert_in_child(exit_at_once);
}

// ---- Limited address space ----

static rlim_t address_space;

static void draw_until_refused(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    _exit(SKIPPED);
#endif
    require(setrlimit(RLIMIT_AS, &(struct rlimit){address_space, address_space}) == 0);
    dio_status status = open_and_draw(4);
    if (!status && adapter_in_use().type != DIO_ADAPTER_CPU) _exit(SKIPPED);
    for (int i = 0; i < 100 && !status; i++) status = dio_target_create(gpu, 4096, 4096, NULL, &target);
    require(status == DIO_OUT_OF_MEMORY && strstr(dio_last_error()->fix, "ulimit"));
}

static void a_limit_on_memory_is_an_error_that_names_it(void **state) {
    for (address_space = 200 << 20; address_space <= 1000 << 20; address_space += 200 << 20) {
        assert_in_child(draw_until_refused);
    }
}

TEST_MAIN(TEST(vulkan_outlasts_listing_adapters), TEST(vulkan_opens_after_another_librarys_egl),
          TEST(falling_back_to_opengl_is_a_warning), TEST(a_child_forked_beside_a_device_gets_errors),
          TEST(exit_waits_for_a_driver_on_the_cpu), TEST(a_limit_on_memory_is_an_error_that_names_it))
