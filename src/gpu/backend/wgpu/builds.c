// Pipelines that are built on threads of their own, since wgpu-native has no asynchronous call for it.
//
// A device has one stack of error scopes for all threads, so a build cannot open its own. Its error goes to whatever
// scope the device's thread has open, and fails that call; with none open, it goes to the device's callback. So a
// build is trusted only if neither has happened. Building the pipeline again in a scope then gives the verdict.
#include "gpu/backend/wgpu/driver.h"

#include "base/arena.h"
#include "base/platform/thread.h"

#include <stdatomic.h>
#include <string.h>

enum { MOST_THREADS = 8 };

typedef struct wgpu_build {
    wgpu_driver *driver;
    gpu_pipeline_desc desc; // it holds references to the modules, and its arrays and names are in the arena
    gpu_vertex_desc inputs;
    WGPUPipelineLayout layout;
    WGPUConstantEntry *constants;
    dio_arena arena;
    uint64_t errors_before; // the driver's count

    dio_thread thread;
    bool must_join;
    atomic_bool is_over; // until then, the rest is the thread's
    void *pipeline;
    bool has_failed;
} wgpu_build;

static _Thread_local wgpu_build *own_build;

static dio_mutex count_lock = DIO_MUTEX_INIT;
static dio_condition count_fell = DIO_CONDITION_INIT;
static uint32_t running; // on all devices, which share the cores

bool dio_wgpu_fail_own_build(void) {
    if (own_build) own_build->has_failed = true;
    return own_build != NULL;
}

// One core is left to the thread that draws.
static bool claim_a_core(void) {
    dio_mutex_lock(&count_lock);
    bool is_free = running == 0 || running < DIO_MIN(dio_core_count() - 1, MOST_THREADS);
    running += is_free;
    dio_mutex_unlock(&count_lock);
    return is_free;
}

static void give_core_back(void) {
    dio_mutex_lock(&count_lock);
    running--;
    dio_condition_broadcast(&count_fell);
    dio_mutex_unlock(&count_lock);
}

void dio_wgpu_wait_for_builds(void) {
    if (!dio_mutex_try_lock(&count_lock)) return; // a signal handler may have called exit() under it
    while (running) dio_condition_wait(&count_fell, &count_lock);
    dio_mutex_unlock(&count_lock);
}

static void run_build(void *argument) {
    wgpu_build *build = own_build = argument;
    build->pipeline = dio_wgpu_make_pipeline(build->driver, &build->desc, build->layout, build->constants);
    own_build = NULL;
    give_core_back();
    atomic_store(&build->is_over, true);
}

// OpenGL has one context for all threads. An adopted device's errors would reach the application's callback.
bool dio_wgpu_can_build(gpu_driver *context) {
    const wgpu_driver *driver = context;
    return !dio_wgpu_is_gl(driver) && driver->loss_id && !driver->is_short_of_memory;
}

static dio_status copy_name(dio_arena *arena, const char **name) {
    if (!*name) return DIO_OK;
    *name = dio_arena_string(arena, *name, strlen(*name));
    return *name ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static dio_status copy_desc(wgpu_build *build, const gpu_pipeline_desc *desc) {
    build->desc = *desc;
    if (desc->inputs) build->inputs = *desc->inputs;
    build->desc.inputs = &build->inputs;
    gpu_stage_desc *stages[] = {&build->desc.compute, &build->desc.vertex, &build->desc.fragment};
    for (size_t i = 0; i < DIO_COUNT_OF(stages); i++) {
        if (stages[i]->module) wgpuShaderModuleAddRef(stages[i]->module);
    }
    for (size_t i = 0; i < DIO_COUNT_OF(stages); i++) DIO_TRY(copy_name(&build->arena, &stages[i]->entry));
    DIO_TRY(dio_wgpu_copy_constants(desc, &build->arena, &build->constants));
    dio_wgpu_push_scope(build->driver);
    build->layout = dio_wgpu_make_layout(build->driver, desc);
    return dio_wgpu_check(build->driver, desc->label);
}

dio_status dio_wgpu_begin_build(gpu_driver *context, const gpu_pipeline_desc *desc, void **out) {
    if (!claim_a_core()) return DIO_OK;
    wgpu_build *build = dio_allocate(1, sizeof *build);
    if (build) build->driver = context;
    dio_status status = build ? copy_desc(build, desc) : DIO_OUT_OF_MEMORY;
    if (status) {
        give_core_back();
        dio_wgpu_free_build(build);
        return status;
    }
    dio_wgpu_watch_exit();
    build->errors_before = build->driver->errors_caught;
    build->must_join = dio_thread_start(&build->thread, run_build, build);
    if (!build->must_join) run_build(build);
    *out = build;
    return DIO_OK;
}

bool dio_wgpu_has_built(gpu_driver *context, void *object) {
    (void)context;
    return atomic_load(&((wgpu_build *)object)->is_over);
}

static void wait_for(wgpu_build *build) {
    if (build->must_join) dio_thread_join(&build->thread);
    build->must_join = false;
}

void *dio_wgpu_take_built(gpu_driver *context, void *object) {
    const wgpu_driver *driver = context;
    wgpu_build *build = object;
    wait_for(build);
    if (build->has_failed || driver->errors_caught != build->errors_before || driver->is_lost) return NULL;
    void *pipeline = build->pipeline;
    build->pipeline = NULL;
    return pipeline;
}

void dio_wgpu_free_build(void *object) {
    wgpu_build *build = object;
    if (!build) return;
    wait_for(build);
    const gpu_pipeline_desc *desc = &build->desc;
    gpu_object_kind kind = desc->compute.module ? GPU_COMPUTE_PIPELINE : GPU_RENDER_PIPELINE;
    if (build->pipeline) dio_wgpu_release(build->driver, kind, build->pipeline);
    if (build->layout) wgpuPipelineLayoutRelease(build->layout);
    void *const modules[] = {desc->compute.module, desc->vertex.module, desc->fragment.module};
    for (size_t i = 0; i < DIO_COUNT_OF(modules); i++) {
        if (modules[i]) wgpuShaderModuleRelease(modules[i]);
    }
    dio_arena_free(&build->arena);
    dio_free(build);
}
