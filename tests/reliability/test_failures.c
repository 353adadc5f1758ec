// Each showcase on a new recording device, with a fault at each allocation or back-end call in turn.
#include "base/memory.h"
#include "gpu/backend/recording/recording.h"
#include "reliability/shader_cache.h"
#include "reliability/showcase.h"

typedef enum fault { ONE_ALLOCATION, ALL_MEMORY, ONE_CALL, LOST_DEVICE } fault;

static dio_recording recording;

static void arm(fault kind, size_t successes) {
    if (kind == ONE_ALLOCATION) fail_allocation_after(successes);
    if (kind == ALL_MEMORY) exhaust_memory_after(successes);
    if (kind >= ONE_CALL) recording.failing_call = recording.calls + successes + 1;
    recording.failure = kind == LOST_DEVICE ? DIO_GPU_LOST : DIO_GPU_VALIDATION;
}

static bool disarm(void) {
    bool was_reached =
        stop_failing_allocations() || (recording.failing_call && recording.calls >= recording.failing_call);
    recording.failing_call = 0;
    return was_reached;
}

// Returns whether it came to the end. A passing fault fails one step at most, which must then work.
static bool take_steps(showcase *show, const step *steps, fault kind) {
    for (; *steps; steps++) {
        dio_status status = (*steps)(show);
        if (!status) continue;
        assert_fails(status, kind >= ONE_CALL ? recording.failure : DIO_OUT_OF_MEMORY, "");
        if (kind == ALL_MEMORY || kind == LOST_DEVICE) return false;
        assert_ok((*steps)(show));
    }
    return true;
}

static uint64_t draws_of_another_frame(showcase *show, const step *steps) {
    while (steps[2]) steps++;
    uint64_t before = recording.draws;
    assert_ok((*steps)(show));
    return recording.draws - before;
}

static showcase open_showcase(dio_method method) {
    showcase show = {.method = method};
    recording = dio_recording_defaults();
    assert_ok(dio_recording_request(&recording, &show.gpu));
    return show;
}

// Returns whether the fault was reached.
static bool try_fault(const step *steps, dio_method method, fault kind, size_t successes, uint64_t usual_draws) {
    showcase show = open_showcase(method);
    arm(kind, successes);
    bool has_ended = take_steps(&show, steps, kind);
    recording.is_lost = !has_ended && kind == LOST_DEVICE;
    if (!has_ended) close_showcase(&show); // which must need no memory, and no device
    bool was_reached = disarm();
    if (kind == LOST_DEVICE) assert_int_not_equal(has_ended, was_reached);
    if (has_ended) assert_int_equal(draws_of_another_frame(&show, steps), usual_draws);
    close_showcase(&show);
    assert_int_equal(recording.live_objects, 0);
    assert_int_equal(dio_live_allocations(), blocks_in_shader_cache());
    return was_reached;
}

// Outside `make test-full`, each kind of fault is tried at one place in `sample`.
static void try_faults(const step *steps, dio_method method, size_t sample) {
    showcase show = open_showcase(method);
    perform(&show, steps);
    uint64_t usual_draws = draws_of_another_frame(&show, steps);
    assert_true(usual_draws > 0);
    close_showcase(&show);
    size_t stride = testing_in_full() ? 1 : sample;
    for (fault kind = ONE_ALLOCATION; kind <= LOST_DEVICE; kind++) {
        size_t successes = (kind + 4 * method) % stride;
        while (try_fault(steps, method, kind, successes, usual_draws)) successes += stride;
        assert_true(successes > 10);
    }
    empty_shader_cache();
}

static void own_shaders_survive_every_fault(void **state) {
    try_faults(own_shader_steps, DIO_METHOD_FORWARD, 1);
}

static void forward_rendering_survives_every_fault(void **state) {
    try_faults(renderer_steps, DIO_METHOD_FORWARD, 7);
}

static void deferred_rendering_survives_every_fault(void **state) {
    try_faults(renderer_steps, DIO_METHOD_DEFERRED, 7);
}

static void path_tracing_survives_every_fault(void **state) {
    try_faults(renderer_steps, DIO_METHOD_TRACE, 7);
}

static void several_views_survive_every_fault(void **state) {
    for (dio_method method = DIO_METHOD_FORWARD; method <= DIO_METHOD_TRACE; method++) {
        try_faults(view_steps, method, 23);
    }
}

static void indirect_light_survives_every_fault(void **state) {
    try_faults(ray_steps, DIO_METHOD_DEFERRED, 13);
}

static void a_posed_model_survives_every_fault(void **state) {
    try_faults(model_steps, DIO_METHOD_FORWARD, 7);
}

TEST_MAIN(TEST(own_shaders_survive_every_fault), TEST(forward_rendering_survives_every_fault),
          TEST(deferred_rendering_survives_every_fault), TEST(path_tracing_survives_every_fault),
          TEST(several_views_survive_every_fault), TEST(indirect_light_survives_every_fault),
          TEST(a_posed_model_survives_every_fault))
