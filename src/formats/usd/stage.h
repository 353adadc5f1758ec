// A scene, composed from layers. Each prim has a list of opinions, strongest first, and each of its attributes has the
// value of the first opinion that gives one.
#pragma once

#include "formats/usd/layer.h"

// How the paths and times of some opinions become those of the site that took them in, and so in the end the scene's.
typedef struct usd_site {
    const usd_layer *layer; // the first of its stack of sublayers
    const char *from, *to;
    double offset, scale; // all the way to the scene's time
    const struct usd_site *outer;
    unsigned depth;
} usd_site;

typedef struct usd_opinion {
    const usd_spec *spec;
    const usd_site *site;
    struct usd_opinion *next;
} usd_opinion;

typedef struct usd_prim {
    const char *name, *path, *type;
    bool is_concrete; // it is defined, and no class. Others are drawn only where a point instancer puts them.
    usd_opinion *opinions;
    struct usd_prim *parent, *children, *next;

    // For the conversion.
    struct usd_mesh *mesh;
    struct usd_material *material;
    uint32_t first_joint; // of a skeleton: its node, or 0 while it has none
} usd_prim;

// Starts zeroed, but for `layers.files`.
typedef struct usd_stage {
    usd_layers layers;
    const usd_layer *layer;
    usd_prim root;
    dio_table prims; // by path
    double start;    // the time of the scene at rest
} usd_stage;

dio_status dio_usd_compose(usd_stage *stage, model_bytes file);
void dio_usd_free_stage(usd_stage *stage);

// One of a layer's own facts.
usd_value dio_usd_layer_fact(const usd_stage *stage, const usd_layer *layer, const char *name);
double dio_usd_codes_per_second(const usd_stage *stage, const usd_layer *layer);

// ---- attributes.c ----

// The strongest opinion's property that gives a value. Its `property` is NULL if none does.
typedef struct usd_attribute {
    const usd_property *property;
    const usd_opinion *opinion;
} usd_attribute;

usd_attribute dio_usd_attribute(const usd_stage *stage, const usd_prim *prim, const char *name);

// The time of a sample in the scene.
static inline double time_of_sample(usd_attribute attribute, size_t sample) {
    return attribute.property->samples[sample].time * attribute.opinion->site->scale + attribute.opinion->site->offset;
}

static inline size_t count_samples(usd_attribute attribute) {
    return attribute.property ? attribute.property->sample_count : 0;
}

// The value at that time, or the last before it.
usd_value dio_usd_held_value(usd_attribute attribute, double time);
// Writes `width` numbers, blended between the samples round that time; a rotation is a quaternion. It returns false,
// and writes nothing, if there are none.
bool dio_usd_numbers_at(usd_attribute attribute, double time, size_t width, bool is_rotation, double *out);

// These three are at rest.
usd_value dio_usd_value(const usd_stage *stage, const usd_prim *prim, const char *name);
double dio_usd_number(const usd_stage *stage, const usd_prim *prim, const char *name, double otherwise);
const char *dio_usd_text(const usd_stage *stage, const usd_prim *prim, const char *name); // "" if there is none

// The targets of the strongest opinion that has any.
typedef struct usd_targets {
    const usd_target *next;
    const usd_site *site;
} usd_targets;

usd_targets dio_usd_targets(const usd_stage *stage, const usd_prim *prim, const char *name);
// Takes one. NULL if there is none left, or if it names no prim.
usd_prim *dio_usd_next_target(const usd_stage *stage, usd_targets *targets);
// The first target of the prim, or of its nearest ancestor that has one.
usd_prim *dio_usd_inherited_target(const usd_stage *stage, const usd_prim *prim, const char *name);
