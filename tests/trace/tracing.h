// The renderer's test stage, path-traced. Each mix of features costs seconds to compile, so tests share few of them.
#pragma once

#include "base/macros.h"
#include "base/vector.h"
#include "render/stage.h"

#include <diorama/compute.h>

enum { STAGE_PIXELS = STAGE_SIZE * STAGE_SIZE };

extern dio_trace_options tracing; // the stage's

#define TRACE_TEST(function) cmocka_unit_test_setup_teardown(function, set_traced_stage, clear_traced_stage)
int set_traced_stage(void **state);
int clear_traced_stage(void **state);

// Renders a new history of this many samples, and reads the pixels.
void trace(uint32_t samples);

// The mean of the pixels whose centres are this near a point of the default camera's view.
dio_rgba mean_near(float x, float y, float radius);
dio_rgba mean_of_all(void);

// The root of the mean squared difference from the stage's pixels, over the three colours.
double error_from(const dio_rgba *pixels);

// Appends a white matte sphere: an exact one, or the mesh of one.
dio_material *add_ball(dio_vec3 centre, float radius, bool is_exact);

// Lights the stage with a grey panorama that is 64 pixels wide.
void light_with_sky(float (*radiance)(dio_vec3 direction));

// Appends specks far behind the camera that have every feature, so that one kernel serves all such scenes.
void add_every_feature(void);

// ---- Running the tracer's own modules on the scene that was last traced ----

typedef struct probe_item {
    dio_vec4 a, b;
} probe_item;

// `source` defines `fn probe(a: vec4f, b: vec4f) -> vec4f`.
dio_compute make_probe(const char *source);

// Replaces each item's `a` with the result.
void run_probe(dio_compute probe, probe_item *items, size_t count);

// What the modules' positions are relative to.
dio_vec3 traced_anchor(void);

static inline dio_vec4 with_w(dio_vec3 v, float w) {
    return (dio_vec4){v.x, v.y, v.z, w};
}

// Of the tree over the instances.
size_t traced_leaf_count(void);
