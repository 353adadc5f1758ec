// What the command line asks for. flags.c says which flag fills each field, and with what default.
#pragma once

#include "options/formats.h"

#include <diorama/studio.h>

typedef enum command_id {
    COMMAND_RENDER = 1 << 0,
    COMMAND_VIEW = 1 << 1,
    COMMAND_INFO = 1 << 2,
    COMMAND_BATCH = 1 << 3,
    COMMAND_ADAPTERS = 1 << 4,
    COMMAND_SERVE = 1 << 5,
} command_id;

// What --output names. Up to LAYER_ID, they are the numbers of the bits of dio_shot_output.
typedef enum layer_kind {
    LAYER_COLOR,
    LAYER_DEPTH,
    LAYER_NORMAL,
    LAYER_ALBEDO,
    LAYER_ID,
    LAYER_MASK,
    LAYER_CAMERA_NORMAL,
    LAYER_FLOW,
    LAYER_BACKWARD_FLOW,
    LAYER_COUNT
} layer_kind;

static inline bool has_layer(unsigned layers, layer_kind layer) {
    return layers >> layer & 1;
}

static inline bool has_flow(unsigned layers) {
    return has_layer(layers, LAYER_FLOW) || has_layer(layers, LAYER_BACKWARD_FLOW);
}

// How many of a view's coefficients of distortion matter: up to the last that is not 0.
static inline size_t count_distortion(const dio_shot_view *view) {
    size_t count = sizeof view->distortion / sizeof *view->distortion;
    while (count && view->distortion[count - 1] == 0) count--;
    return count;
}

typedef struct extent {
    uint32_t width, height;
} extent;

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

typedef struct shard {
    uint32_t index, count;
} shard;

typedef struct background {
    dio_shot_background kind;
    uint32_t rgb; // 0xRRGGBB
} background;

// The numbers of the bits of --cameras and --labels.
typedef enum dataset_kind { DATASET_NERF, DATASET_COLMAP, DATASET_COCO, DATASET_BOP } dataset_kind;

// A camera that is given by angles, and so can be placed only once a model has been measured.
typedef struct orbit {
    double azimuth, elevation; // in radians
    double distance;           // NAN: from where all of the model shows
    dio_dvec3 target;          // NAN in x: the model's centre
} orbit;

// One view of --views. It owns its strings.
typedef struct listed_view {
    dio_shot_view view;
    bool is_on_orbit;
    orbit orbit;
    char *name;        // in place of the picture's number, or NULL
    char *environment; // in place of --env, or NULL
} listed_view;

enum { MAX_FLAGS = 96, TURNTABLE_FRAMES = 72 };

// A field whose flag has no default is zero until the flag is given.
typedef struct settings {
    command_id command;
    char **arguments; // as typed after the command's name; ends with NULL
    const char **inputs;
    size_t input_count;
    const char *typed[MAX_FLAGS]; // by row of the table of flags: what was given, or NULL

    const char *out, *out_dir, *format, *base, *report;
    extent size;
    int renderer;    // dio_method
    unsigned layers; // a bit for each layer_kind
    uint32_t samples, quality;
    bool real_time, fast;
    int depth_format; // file_format; 0 if it follows from the picture's
    double depth_scale;
    unsigned cameras, labels; // a bit for each dataset_kind

    uint32_t seed, bounces;
    double indirect_limit, aperture, focus;
    bool denoise;

    dio_dvec3 eye, target, up;
    double azimuth, elevation, distance, fov, ortho, near, far;
    const char *camera;
    int frame_all; // bool

    const char *environment;
    double environment_intensity, environment_rotation, exposure;
    int lights, shadows, ambient_occlusion; // bool
    int indirect_light;                     // dio_indirect_light
    double bloom;
    bool ground, sidecar, double_sided, normalize;
    background background;
    int glass_shows_environment, tone_map, encoding; // bool, dio_tone_map, dio_encoding

    const char *animation, *variant, *root;
    double time, point_size;
    int model_up, clay; // dio_up_axis, bool
    uint32_t scene, max_texture_size, max_memory;

    uint32_t frames;
    double fps;
    bool turntable;
    const char *views;
    char *views_text;          // that file's content, since a pipe can be read only once
    listed_view *listed_views; // what read_views found there
    uint32_t listed_view_count;
    shard shard;

    uint32_t adapter, jobs;
    int backend; // dio_backend
    double timeout;
    bool force, stats, json, quiet, help;
} settings;

// How many frames are asked for; 0 for a still.
static inline uint32_t sequence_length(const settings *given) {
    if (given->views) return given->listed_view_count;
    return given->frames || !given->turntable ? given->frames : TURNTABLE_FRAMES;
}

static inline bool writes_dataset(const settings *given, dataset_kind kind) {
    return (given->cameras | given->labels) >> kind & 1;
}

// The size of the pictures. False if the listed views differ in it.
bool find_common_size(const settings *given, extent *out);

// Releases what parsing and read_views have allocated.
void settings_free(settings *given);

// Whether a path is "-", which stands for standard input or output.
bool names_a_stream(const char *path);

// False for the words that --env takes in place of a file.
bool names_a_file(const char *environment);

// Whether the flag of this name, without its dashes, was on the command line.
bool was_given(const settings *given, const char *flag_name);

// What was typed for it, or NULL.
const char *typed_value(const settings *given, const char *flag_name);

// The name that a flag with choices has for `value`, such as "forward".
const char *choice_name(const char *flag_name, int value);

// Differs between two command lines that would give different pictures of one model.
uint64_t picture_fingerprint(const settings *given);

// Continues a hash with the names, sizes and dates of the panoramas that views name.
uint64_t hash_view_environments(uint64_t hash, const settings *given);
