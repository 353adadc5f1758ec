// Where a view's light probes are, and which of them this render draws. passes/probes/probes.h says what they are for.
//
// The first stands at the eye. After that the GPU surveys the picture: for each of a few points, how far the nearest
// probe that sees it is, and a free place nearby. The CPU hears of that a few renders later, and never waits. It gives
// the worst served points a probe each, in place of those that no point has used for longest. So probes gather where
// the camera looks, at a spacing that suits the distance, in a scene of any size.
#pragma once

#include "render/view/history.h"
#include "render/view/lights.h"

#include <diorama/readback.h>

enum {
    DIO_MOST_PROBES = 24,
    DIO_PROBE_FACE_SIZE = 72,
    DIO_PROBE_SURFELS = 216,
    DIO_SURVEY_WIDTH = 16,
    DIO_SURVEY_HEIGHT = 12,
    DIO_MOST_WAITING_PROBES = 4,
};

typedef struct dio_probe {
    dio_dvec3 position;
    float unit;        // of the distances that it holds: about that to the nearest surface
    float light_scale; // the view's, when it was drawn
    uint64_t version;  // the plan's, when it was drawn
    uint32_t rounds;   // how often it has been drawn since that changed, or a probe was added
    uint64_t drawn_at; // these two are serials of renders
    uint64_t used_at;
} dio_probe;

typedef struct dio_probe_survey {
    dio_target target;
    dio_frame_work work; // of drawing it; zeroed once it has been read
    dio_readback readback;
    dio_viewpoint camera; // that it was drawn from
    float unit;           // of the places that it holds
    float pixel_extent;   // the height of that view; in perspective, at a depth of 1
    uint32_t count;       // of the surveys so far
    uint64_t read_at;
} dio_probe_survey;

// Starts zeroed.
typedef struct dio_probe_plan {
    dio_probe probes[DIO_MOST_PROBES], waiting[DIO_MOST_WAITING_PROBES];
    uint32_t count, waiting_count;
    dio_target pictures, surfels; // the pass makes and fills these
    dio_frame_work work;          // of drawing the newest probe
    dio_probe_survey survey;
    uint64_t lights, surfaces; // as the scene last had them
    uint64_t version;          // counts their changes
    uint64_t switched_at;      // the serial of the last render in which lights that were at rest changed
    uint64_t renders_since_lights_changed;

    // For this render.
    const dio_probe *to_draw; // NULL if none
    bool wants_survey;
    float reach;          // from the eye to the farthest surface
    uint32_t first_texel; // in the render's table
} dio_probe_plan;

typedef struct dio_probe_scene {
    const dio_viewpoint *camera;
    dio_bounds bounds;         // of all surfaces, relative to the eye
    uint64_t lights, surfaces; // each changes whenever a probe would see something else
    float light_scale;
    bool starts_afresh;   // and has only the probe at the eye
    bool is_from_outside; // the camera looks through walls that a probe within them would see
} dio_probe_scene;

// Advances the view's own plan, and appends its probes to `table`.
dio_status dio_plan_probes(dio_view_history *history, const dio_probe_scene *scene, dio_texel_table *table,
                           const dio_render_call *call, dio_probe_plan **out);

// A hash of the lights that does not change when the eye moves.
uint64_t dio_hash_lights(const dio_lights *lights, uint64_t seed);
