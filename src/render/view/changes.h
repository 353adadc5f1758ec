// What has changed in a scene since a view last looked. Shadow maps and probes that no change touches are kept.
#pragma once

#include "render/scene/retained.h"
#include "render/view/viewpoint.h"

// A surface as it was last seen.
typedef struct dio_surface_note {
    uint64_t shadow, look; // hashes of all that decides its shadow, and its appearance; 0 if it has none
    dio_dvec3 origin;
    dio_bounds bounds; // relative to the origin
} dio_surface_note;

enum { DIO_MOST_CHANGED_BOXES = 64 };

// Starts zeroed.
typedef struct dio_changes {
    DIO_ARRAY(dio_surface_note) notes; // as the scene's `listed`
    uint64_t version;                  // counts the looks that found any surface changed
    uint64_t looked_at;                // the serial of the last render that looked

    // Where changed casters were and are, relative to the eye. Past the limit, several share a box.
    dio_bounds boxes[DIO_MOST_CHANGED_BOXES];
    size_t box_count;
    bool is_unbounded; // a hook has moved a caster, to anywhere
    // Round the casters whose instances or clusters each have a level of their own. Any move of the eye may change
    // some.
    dio_bounds of_mixed_levels;
} dio_changes;

// The camera matters because it chooses levels of detail, and sees through some faces.
typedef struct dio_onlooker {
    const dio_viewpoint *camera;
    uint32_t height;
    bool is_outside; // all of the casters
} dio_onlooker;

dio_status dio_find_changes(dio_changes *changes, const dio_retained_scene *scene, dio_onlooker onlooker,
                            const dio_render_call *call);

// Round the changes that the last look found among the casters in a light's view. It is empty if there are none.
dio_bounds dio_changed_casters_in(const dio_changes *changes, const dio_frustum *frustum);
