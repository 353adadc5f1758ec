// Makes a model from its parts, for every file format and for the public interface.
//
// A reader adds images, materials, meshes, nodes and the rest, and calls dio_builder_complete. The builder owns what is
// the same for all formats: the limits, the warnings, decoding images and building meshes on all threads, normals and
// tangents, the order of the nodes, and batching.
//
// Each part gets the next index of its list. An index may name only what has been added already, except that a node's
// parent and skin, and the nodes of a skin or a scene, may come later. A part is copied, but the arrays that it points
// to must come from dio_builder_keep. Errors are DIO_MODEL_INVALID, DIO_LIMIT and DIO_OUT_OF_MEMORY. Where their path
// is empty, the caller knows the place better.
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "model/model.h"

#include <stdatomic.h>

typedef struct model_bytes {
    const unsigned char *data;
    size_t size;
} model_bytes;

// An image that is read only if a primitive's material uses it.
typedef struct image_source {
    // Gives the encoded bytes, which must last until dio_builder_complete returns. It runs on the building thread. A
    // failure other than a limit or a lack of memory becomes a warning.
    dio_status (*fetch)(void *context, uint32_t image, model_bytes *out);
    void *context;
    const char *file_name; // for warnings; NULL if the image is not a file of its own
} image_source;

// What a vertex_source reads.
typedef struct model_vertices {
    dio_mesh_data data; // a list of triangles, lines or points, in which numbers need not be finite
    dio_arena arena;    // for the arrays; the builder releases it
    uint32_t file_vertex_count;
    const char *warning; // a literal, or NULL
} model_vertices;

// Vertices that are read only when everything has been counted against the limits.
typedef struct vertex_source {
    // Runs on any thread, and more than once if materials need different tangents. An error's path is taken to lie
    // inside the first primitive that uses the source, as "indices" does. It is NULL for a source that has nothing to
    // draw.
    dio_status (*read)(void *context, model_vertices *out);
    void *context;
    double vertex_count, index_count; // at most
    size_t vertex_size;               // in a dio_mesh, with all its morph targets
    bool needs_normals;               // smooth ones, up to the options' crease angle
    bool lacks_tangents;              // it is triangles that have or need normals, and has no tangents
    bool is_optional;                 // no scene shows it, so a failure to read it is only a warning
} vertex_source;

// One channel of an image, as a number: bias + scale * texel.
typedef struct model_channel_map {
    uint32_t image;                                                                // or DIO_NO_INDEX
    enum { CHANNEL_R, CHANNEL_G, CHANNEL_B, CHANNEL_A, CHANNEL_COVERAGE } channel; // the last: A if it varies, else G
    float scale, bias;
} model_channel_map;

// The maps of a format that is looser than glTF: it keeps each quantity in a picture of its own, and leaves it to the
// pixels what some of them mean. A map that can be had replaces the material's factor, and otherwise the factor stays.
typedef struct loose_maps {
    model_channel_map roughness, metallic, occlusion, opacity;
    dio_rgb color_factor;      // what the base colour becomes if its map can be had
    bool normal_may_be_height; // a grey normal map is a bump map
    bool alpha_may_cut_out;    // without an opacity map, the base colour's alpha counts if it looks like an outline
} loose_maps;

typedef struct model_builder {
    model_data *model;
    dio_model_options options;
    const char *label;  // the path of warnings about the model as a whole
    dio_status invalid; // the status of its warnings: DIO_MODEL_INVALID, unless the format has one of its own
    dio_arena scratch;
    _Atomic uint64_t decoded_bytes;
    size_t warning_count;

    DIO_ARRAY(struct pending_image) images;
    double pixel_bytes;
    dio_table images_by_bytes;
    DIO_ARRAY(struct loose_material) loose_materials;
    DIO_ARRAY(vertex_source) sources;
    DIO_ARRAY(struct geometry_plan) plans; // one for each of the model's geometries
    DIO_ARRAY(model_channel) channels;     // of the animation that is being added
    dio_table targets;                     // one more than the index in the model's
} model_builder;

// ---- Life ----

// Keeps `label`. dio_builder_free must follow, even if this fails.
dio_status dio_builder_start(model_builder *builder, const dio_model_options *options, const char *label);
// Checks the whole, and reads the images and vertices. After it nothing can be added, and no source is used again.
dio_status dio_builder_complete(model_builder *builder);
// Hands the completed model over to a new handle.
dio_status dio_builder_publish(model_builder *builder, dio_model *out);
void dio_builder_free(model_builder *builder);

// ---- Limits and memory ----

// Counts bytes against the limits on decoded data, before they are allocated. Any thread may call it.
dio_status dio_builder_spend(model_builder *builder, double bytes);
// How many more bytes could be spent.
double dio_builder_room(const model_builder *builder);
// Fails with DIO_LIMIT if `amount` is above the limit. `option` names it, or is "fixed".
dio_status dio_check_model_limit(double amount, const char *unit, double limit, const char *option);

// Zeroed and counted memory that lasts as long as the model, or only as the builder. They take the address of a
// pointer.
dio_status dio_builder_keep(model_builder *builder, size_t count, size_t item_size, void *out_pointer);
dio_status dio_builder_borrow(model_builder *builder, size_t count, size_t item_size, void *out_pointer);

// An exact copy that lasts as long as the builder.
dio_status dio_builder_borrow_text(model_builder *builder, const char *text, const char **out);

// dio_array_reserve and dio_array_push, which also count what the array grows by.
#define dio_builder_reserve(builder, array, needed)                                                                 \
    ((needed) <= (array)->capacity ? DIO_OK                                                                         \
                                   : dio_builder_grow(builder, &(array)->items, &(array)->capacity, (array)->count, \
                                                      needed, sizeof *(array)->items)) /* NOLINT */
#define dio_builder_push(builder, array, ...)                \
    (dio_builder_reserve(builder, array, (array)->count + 1) \
         ? dio_last_error()->status                          \
         : ((array)->items[(array)->count++] = (__VA_ARGS__), (dio_status)DIO_OK))
dio_status dio_builder_grow(model_builder *builder, void *items_address, size_t *capacity, size_t count, size_t needed,
                            size_t item_size);

// A copy that lasts as long as the model, with U+FFFD for each byte that is not UTF-8. NULL becomes "".
dio_status dio_builder_keep_text(model_builder *builder, const char *text, const char **out);

// ---- Warnings ----

// Lists the warning with the model, and tells the message callback. With an empty path it is about the whole model.
dio_status dio_builder_warn(model_builder *builder, const char *path, const char *format, ...) DIO_PRINTF(3);
// False once further warnings are only counted, so that their paths need not be worked out.
bool dio_builder_lists_warnings(const model_builder *builder);

// ---- Jobs ----

typedef dio_status (*builder_job_fn)(void *context, size_t index);

// Runs jobs on all threads until one fails. The error is that of the lowest index, whatever the threads' timing.
dio_status dio_builder_run_jobs(size_t count, builder_job_fn job, void *context);

// ---- Parts ----

// Says which of the file's axes points up, and how many metres its unit is. A reader may also set the model's `root`
// itself. The option `up` overrides either.
void dio_builder_set_space(model_builder *builder, dio_up_axis up, double unit);

// For the lists that hold nothing but names: textures, variants, extensions and files.
dio_status dio_builder_add_name(model_builder *builder, dio_model_list list, const char *name);

dio_status dio_builder_add_image(model_builder *builder, const char *name, const image_source *source);
// Where `image` cannot be had, `fallback` takes its place.
void dio_builder_set_fallback(model_builder *builder, uint32_t image, uint32_t fallback);

dio_status dio_builder_add_material(model_builder *builder, const char *name, const model_material *material);
// The material's slots for metal and roughness, occlusion and base colour say how the packed maps are sampled.
dio_status dio_builder_add_loose_material(model_builder *builder, const char *name, const model_material *material,
                                          const loose_maps *maps);
dio_status dio_builder_add_light(model_builder *builder, const char *name, const dio_light *light);
dio_status dio_builder_add_camera(model_builder *builder, const char *name, const model_lens *lens);

dio_status dio_builder_add_source(model_builder *builder, const vertex_source *source, uint32_t *out_index);
dio_status dio_builder_add_mesh(model_builder *builder, const char *name, const model_mesh *mesh);

dio_status dio_builder_add_node(model_builder *builder, const char *name, const model_node *node);
// A skin with no joints moves nothing.
dio_status dio_builder_add_skin(model_builder *builder, const char *name, const model_skin *skin);
// The first scene is the default, unless the reader sets the model's `info.default_scene` afterwards.
dio_status dio_builder_add_scene(model_builder *builder, const char *name, model_indices roots);

// Adds a channel to the next animation. It moves `repeats` targets in a row, which is more than one only for morph
// weights. Its numbers are finite, its times do not fall, and `largest` is the greatest magnitude among its values.
dio_status dio_builder_add_channel(model_builder *builder, model_target target, uint32_t repeats, model_channel channel,
                                   double largest);
// Takes the channels that were added since the last animation. Of two with one target, the later is kept.
dio_status dio_builder_add_animation(model_builder *builder, const char *name, double duration);
