// Small models, as text or as files in a scratch folder, and ways to compare what they draw.
#pragma once

#include "base/macros.h"
#include "base/text.h"
#include "gltf/sketch.h"

#include <math.h>
#include <string.h>

dio_status load_text(const char *text, dio_model *out);
staged stage_text(const char *text);
#define assert_text_refused(text, status, cause) assert_fails(load_text(text, &(dio_model){0}), status, cause)

// Each makes the folders on the way, and returns the file's path.
const char *write_text(const char *name, const char *text);
const char *write_png(const char *name, uint32_t width, const uint8_t (*pixels)[4]); // one row
#define PNG(name, ...) write_png(name, sizeof(uint8_t[][4]){__VA_ARGS__} / 4, (const uint8_t[][4]){__VA_ARGS__})

// A zip of names and texts in turn, up to a NULL name. Release its `chars` with dio_free.
dio_text pack_zip(const char *const *entries);
#define ZIP(...) pack_zip((const char *const[]){__VA_ARGS__, NULL})

// They draw as many triangles, and each vertex of one is within `tolerance` of one of the other's, once `b` is scaled.
void assert_same_shape(const staged *a, const staged *b, double scale, double tolerance);
void assert_box(const staged *scene, dio_dvec3 low, dio_dvec3 high, double tolerance);
// Of all triangles.
double area_of(const staged *scene);

// One pixel of a map's first row.
const uint8_t *texel_of_map(const dio_material *material, dio_map_slot slot, size_t x);

#define assert_color(color, red, green, blue) \
    (assert_near((color).r, red, 2e-3), assert_near((color).g, green, 2e-3), assert_near((color).b, blue, 2e-3))
#define SRGB_128 0.21586 // the light that 128 of 255 stands for
