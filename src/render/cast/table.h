// What the kernels of shaders/cast/ read: a uniform, and cameras, objects and lights in the render's table.
#pragma once

#include "render/cast/forest.h"
#include "render/scene/retained.h"
#include "render/view/lights.h"

#include <diorama/cast.h>

typedef enum dio_cast_backdrop {
    DIO_CAST_BACKDROP_FLAT,
    DIO_CAST_BACKDROP_EXACT,
    DIO_CAST_BACKDROP_CUBE,
    DIO_CAST_BACKDROP_PANORAMA,
} dio_cast_backdrop;

enum { DIO_CAST_OUTPUT_COUNT = DIO_CAST_HIT + 1 };

// As Batch in shaders/cast/table.wgsl, which explains the fields.
typedef struct dio_cast_uniform {
    dio_sky_uniform sky;
    dio_vec3 ambient;
    float sheen_levels;
    dio_vec3 sun_direction;
    float sun_radius;
    dio_rgb sun_illuminance;
    uint32_t backdrop;
    dio_rgba background;
    uint32_t width, height, first_row, row_count;
    dio_vec2 jitter;
    uint32_t sample, samples;
    float filter_width;
    uint32_t cameras_texel, light_texel, light_count;
    uint32_t has_shadows, tone_map, encoding, mean_encoding;
    uint32_t keeps_unlit, shows_sky, object_count, moved_count;
    uint32_t objects_texel, moved_texel, moves_texel, labels_texel;
    uint32_t outputs, has_tallies;
    float axes_sign, padding;
    uint32_t offsets[DIO_CAST_OUTPUT_COUNT];
} dio_cast_uniform;

// What a scene keeps for casting. Starts zeroed.
typedef struct dio_cast_state {
    dio_forest forest;
    dio_lights lights;
    DIO_ARRAY(uint32_t) moved; // by an object's number: its place among the moved ones, from 1, or 0
    dio_buffer sums;           // of the colour's samples so far
    dio_buffer sights;         // from one kernel to the next, where the sky shows
    dio_buffer no_tallies;
} dio_cast_state;

// One call of dio_renderer_cast_views.
typedef struct dio_casting {
    const dio_render_call *call;
    const dio_scene *scene;
    const dio_cast_options *options; // checked
    dio_cast_state *state;
    dio_world *world; // up to date
    dio_texel_table *table;
    dio_cast_uniform uniform;
} dio_casting;

static inline bool dio_cast_needs_forest(const dio_cast_options *options) {
    return options->moved_count || options->tallies.id;
}

// Appends all to the table, notes in the uniform where, and sends it.
dio_status dio_fill_cast_table(dio_casting *job);
