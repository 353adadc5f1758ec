// A composition's state. Copies of one model are placements of one stage, and the surfaces of all the stages are put
// into a subject that has no model of its own. So framing, metering and captures serve a composition as they are.
#pragma once

#include "studio/subject.h"

#include <diorama/composition.h>

// The objects that share a model, a scene and a variant. One with a material of its own shares nothing.
typedef struct dio_copies {
    dio_model model;
    dio_stage stage;
    dio_stage_content content;
    dio_surfaces surfaces;
    DIO_ARRAY(uint32_t) members; // by placement: the object's index
    bool is_stale;               // `surfaces` are
} dio_copies;

typedef struct dio_member {
    dio_composition_object object;
    dio_material *material; // owned; `object` points to it
    // Where it is staged, and how. The pose is all zeros if it has not been.
    dio_copies *copies;
    uint32_t placement;
    double staged_pose[16], staged_time;
} dio_member;

typedef struct dio_composition_state {
    DIO_ARRAY(dio_member) members;
    dio_table indices; // by id, one more than the object's index
    uint32_t greatest_id;
    DIO_ARRAY(dio_light) own_lights;
    uint64_t version; // advances with every change, and with every shot

    bool needs_grouping;
    dio_table copies_by_key;
    DIO_ARRAY(dio_copies *) copies; // in the order of their first objects

    dio_subject_state *subject;
    bool has_models_lights;
    bool needs_joining;                    // the subject's lists are out of date
    DIO_ARRAY(dio_surface) plain_surfaces; // of the subject's content
    DIO_ARRAY(dio_light) lights;

    uint64_t metered_for; // a hash of the shot that gave the subject its exposure; 0 once objects or lights change
    double exposure;
} dio_composition_state;

// What one view changes: the time, and the poses of some objects.
typedef struct dio_composition_moment {
    double time;
    const uint32_t *places; // by an object's index: one more than its place in `poses`, or 0. NULL for none.
    const double *poses;
} dio_composition_moment;

// ---- composition.c ----

// NULL after raising DIO_HANDLE.
dio_composition_state *dio_composition_get(dio_composition composition);
dio_status dio_composition_find(const dio_composition_state *self, uint32_t id, const char *path, uint32_t *out_index);

// ---- staging.c ----

static inline const double *dio_pose_at(const dio_composition_state *self, const dio_composition_moment *moment,
                                        size_t index) {
    uint32_t place = moment->places ? moment->places[index] : 0;
    return place ? moment->poses + (size_t)16 * (place - 1) : self->members.items[index].object.pose;
}

// Gives the subject a checked shot, less the fields that are about one model, and poses it as it is.
dio_status dio_composition_set_shot(dio_composition_state *self, const dio_shot *given);

// Brings the subject's content and surfaces to that moment. An instance's id is its object's index plus 1.
dio_status dio_composition_pose(dio_composition_state *self, const dio_composition_moment *moment);

void dio_composition_unstage(dio_composition_state *self);
