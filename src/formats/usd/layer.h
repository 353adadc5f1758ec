// A layer is one USD file, text or binary: a tree of opinions about prims. stage.h composes layers into a scene.
#pragma once

#include "formats/format.h"

// A single value is an array of one. An attribute that is blocked, or of a type that nothing here uses, is USD_NOTHING.
typedef struct usd_value {
    enum { USD_NOTHING, USD_INTEGERS, USD_FLOATS, USD_DOUBLES, USD_TEXTS } kind;
    uint32_t width; // numbers for each item: 3 for a point, 16 for a matrix. A quaternion is x, y, z, w.
    size_t count;
    const void *items; // int32_t, float, double or const char *
} usd_value;

static inline bool has_numbers(const usd_value *value, size_t width) {
    return value->kind != USD_NOTHING && value->kind != USD_TEXTS && value->width == width && value->count;
}

static inline double number_at(const usd_value *value, size_t index) {
    if (value->kind == USD_INTEGERS) return ((const int32_t *)value->items)[index];
    return value->kind == USD_FLOATS ? ((const float *)value->items)[index] : ((const double *)value->items)[index];
}

// "" if there is none.
static inline const char *text_at(const usd_value *value, size_t index) {
    return value->kind == USD_TEXTS && index < value->count ? ((const char *const *)value->items)[index] : "";
}

typedef struct usd_sample {
    double time;
    usd_value value;
} usd_sample;

// What a relationship or a connection points at.
typedef struct usd_target {
    const char *prim, *property; // the prim's whole path; "" for no property
    struct usd_target *next;
} usd_target;

typedef struct usd_property {
    const char *name;
    bool has_value;
    usd_value value;
    const usd_sample *samples; // which come before the value
    size_t sample_count;
    usd_target *targets, *last_target;
    const char *interpolation; // of a primvar, or NULL
    uint32_t element_size;     // of a primvar, or 0
    struct usd_property *next;
} usd_property;

// The ways for a prim to take opinions from elsewhere, strongest first. A selection names a variant set and a variant.
typedef enum usd_arc_kind {
    ARC_INHERIT,
    ARC_SELECTION,
    ARC_REFERENCE,
    ARC_PAYLOAD,
    ARC_SPECIALIZE,
    ARC_SUBLAYER
} usd_arc_kind;

typedef struct usd_arc {
    usd_arc_kind kind;
    const char *file, *path; // "" for this layer, and for the file's default prim; or the set and the variant
    double offset, scale;    // of time
    struct usd_arc *next;
} usd_arc;

// One layer's opinions about one prim. A variant is a child that is called "{set=variant}", and has its prim's path.
typedef struct usd_spec {
    const char *name, *path, *type;
    enum { USD_OVER, USD_DEF, USD_CLASS } specifier;
    enum { USD_UNSAID, USD_ACTIVE, USD_INACTIVE } activity;
    const struct usd_layer *layer;
    struct usd_spec *children, *last_child, *next;
    usd_property *properties;
    usd_arc *arcs, *last_arc;
    bool has_variants;
    unsigned depth;
} usd_spec;

typedef struct usd_layer {
    usd_spec root;      // whose properties are the layer's own facts, such as "upAxis"
    const char *folder; // relative to the model's
} usd_layer;

// All the layers of one model. Starts zeroed, but for `files`.
typedef struct usd_layers {
    model_files *files;
    dio_table children, properties; // by spec and name
    dio_table by_bytes, by_name;    // the layers
    dio_table packages;             // by their bytes: the first entry of each USDZ that a layer names
} usd_layers;

enum { USD_DEEPEST_PRIM = 256 };

// `name` is the file's, relative to the model's folder.
dio_status dio_usd_read_layer(usd_layers *layers, const char *name, model_bytes file, const usd_layer **out);
// Reads the file that `from` names, once. *out is NULL, after a warning, if that file is not there.
dio_status dio_usd_open_layer(usd_layers *layers, const usd_layer *from, const char *name, const usd_layer **out);
void dio_usd_free_layers(usd_layers *layers);

// NULL if there is none.
const usd_spec *dio_usd_child(const usd_layers *layers, const usd_spec *spec, const char *name);
const usd_property *dio_usd_property(const usd_layers *layers, const usd_spec *spec, const char *name);

// ---- For the two parsers. Texts are not copied, and must last as long as the builder. ----

// These two find the one of that name, or add it.
dio_status dio_usd_add_child(usd_layers *layers, usd_spec *spec, const char *name, usd_spec **out);
dio_status dio_usd_add_property(usd_layers *layers, usd_spec *spec, const char *name, usd_property **out);
dio_status dio_usd_add_arc(usd_layers *layers, usd_spec *spec, usd_arc arc);
dio_status dio_usd_add_target(usd_layers *layers, usd_property *property, const char *prim, const char *name);
// Takes what a prim's or a property's metadata says, if it is of use. `property` is NULL for a prim's.
dio_status dio_usd_set_fact(usd_layers *layers, usd_spec *spec, usd_property *property, const char *key,
                            usd_value value);

dio_status dio_usd_parse_text(usd_layers *layers, model_bytes file, usd_spec *root);
dio_status dio_usd_parse_crate(usd_layers *layers, model_bytes file, usd_spec *root);
