// A model, loaded from a file or built by the program, and a stage that places it, animates it and turns it into
// surfaces. Layer: model.
//
//     dio_model model;
//     dio_stage stage;
//     dio_stage_content content = dio_stage_content_defaults();
//     if (dio_model_load("fox.glb", NULL, &model) || dio_stage_create(model, NULL, &stage) ||
//         dio_stage_update(stage, &content)) puts(dio_last_error()->message);
//     scene.surfaces = content.surfaces, scene.surface_count = content.surface_count;
//
// Nothing here touches a device. A model never changes, and any thread may read it; a stage is one object.
// docs/models.md has the formats and examples, and model_builder.h makes a model without a file.
#ifndef DIORAMA_MODEL_H
#define DIORAMA_MODEL_H

#include <diorama/outputs.h>
#include <diorama/surface.h>

DIO_HANDLE_TYPE(dio_model);
DIO_HANDLE_TYPE(dio_stage);

// In place of an index: none.
#define DIO_NO_INDEX UINT32_MAX

// ---- Loading ----

// Supplies the file at `path`: the model's folder and a decoded URI, joined with '/' and with "." and ".." resolved.
// Returns false if there is none. It runs on the loading thread, and the bytes are copied before it is called again.
typedef bool (*dio_model_read_fn)(const char *path, const void **out_bytes, size_t *out_size, void *user);

// Which of a file's own axes points up. The model is turned so that this one becomes +Y.
typedef enum dio_up_axis {
    DIO_UP_AUTO, // as the file says, or else as its format usually has it: Z for STL and 3MF, and Y for the rest
    DIO_UP_X,
    DIO_UP_Y,
    DIO_UP_Z,
    DIO_UP_MINUS_X,
    DIO_UP_MINUS_Y,
    DIO_UP_MINUS_Z,
} dio_up_axis;

// Each comment starts with the default. A file past a limit fails with DIO_LIMIT, before the memory is taken.
typedef struct dio_model_options {
    size_t struct_size;
    // NULL. Where relative URIs start: by default the model's own folder. A model in memory has none, and can then
    // name other files only through `read`.
    const char *folder;
    const char *root;       // NULL. URIs, and symbolic links, must stay inside `folder`, or else inside this one.
    dio_model_read_fn read; // NULL. Replaces the file system, also for the path given to dio_model_load.
    void *user;

    uint64_t max_file_bytes;    // 4 GiB, of all files together
    uint64_t max_decoded_bytes; // 8 GiB, of parsed JSON, accessors, meshes and tables, and one placement's poses
    uint64_t max_expansion;     // 2,000: decoded bytes for each byte of the files, after the first 256 MiB
    uint64_t max_image_bytes;   // 8 GiB, of all pictures' pixels before any shrinking
    uint64_t max_nodes;         // 4,000,000
    uint64_t max_depth;         // 1,000,000 levels of nodes
    uint64_t max_instances;     // 16,000,000 primitives, counting each node and GPU instance that shows one
    uint64_t max_triangles;     // 2,000,000,000 triangles, lines and points, counted in the same way

    uint32_t max_texture_size; // 0, any. A picture with a longer side is shrunk to this many pixels.
    bool decode_images;        // true. False reads only pictures' headers, and leaves every map empty.
    bool generate_tangents;    // true: MikkTSpace's, where a material needs tangents and the file has none
    uint16_t reserved;
    // pi / 6. Where a format has no normals of its own, as STL has not, edges that bend by more than this stay sharp.
    double crease_angle;
    dio_up_axis up; // AUTO
    // 0, none. A mesh of more triangles gets levels of detail from dio_mesh_simplify, for a scene with a `lod_error`.
    uint32_t simplify_above;
} dio_model_options;
DIO_DEFAULTS(dio_model_options, dio_model);

// Loads glTF, GLB, VRM, OBJ, FBX, STL, PLY, 3MF, USD or a zip of one, told apart by content. A flaw in a part that the
// picture does not need is a warning, and so is a picture that cannot be had, whose maps are left empty.
//
// A broken glTF file, or a file of no known format, fails with DIO_GLTF_INVALID, and a broken file of another format
// with DIO_MODEL_INVALID. The error's path is the part at fault, such as "meshes[0].primitives[1].indices", or else the
// file's path, or "bytes". An unknown required extension or version fails with DIO_GLTF_UNSUPPORTED, and a buffer
// outside the root with DIO_GLTF_URI. A format that is known and not read, such as STEP, fails with DIO_UNSUPPORTED.
DIO_API dio_status dio_model_load(const char *path, const dio_model_options *options, dio_model *out);
DIO_API dio_status dio_model_load_memory(const void *bytes, size_t size, const dio_model_options *options,
                                         dio_model *out);

// Also destroys its meshes and images. Its stages then fail with DIO_HANDLE.
DIO_API void dio_model_destroy(dio_model model);

// ---- What a model holds ----
//
// Strings and pointers last as long as the model. Strings are never NULL, and are the file's own text: UTF-8 that may
// hold control characters. Result structs start from their dio_..._defaults().

// Indices are the file's.
typedef enum dio_model_list {
    DIO_MODEL_SCENES,
    DIO_MODEL_NODES,
    DIO_MODEL_MESHES,
    DIO_MODEL_MATERIALS,
    DIO_MODEL_TEXTURES,
    DIO_MODEL_IMAGES, // one without a name is called by its URI
    DIO_MODEL_SKINS,
    DIO_MODEL_ANIMATIONS,
    DIO_MODEL_CAMERAS, // one without a name is called by its first node's
    DIO_MODEL_LIGHTS,
    DIO_MODEL_VARIANTS,
    DIO_MODEL_EXTENSIONS, // those that the file says it uses
    DIO_MODEL_REQUIRED_EXTENSIONS,
    DIO_MODEL_FILES,    // paths that were read, the model's first, and those of pictures that were missing
    DIO_MODEL_WARNINGS, // "path: message", printable; the first 64, and then one that counts the rest
} dio_model_list;

// The length of a list; 0 for a dead model or an unknown list. Raises no error.
DIO_API uint32_t dio_model_count(dio_model model, dio_model_list list);

// An entry's name; "" if it has none or does not exist. Raises no error.
DIO_API const char *dio_model_name(dio_model model, dio_model_list list, uint32_t index);

// The first entry with that name. Fails with DIO_GLTF_NOT_FOUND, and a message that lists some of the names.
DIO_API dio_status dio_model_find(dio_model model, dio_model_list list, const char *name, uint32_t *out_index);

typedef struct dio_model_info {
    size_t struct_size;
    const char *version, *generator, *copyright;
    // Over all meshes, each counted once however many nodes show it. Vertices are counted as the file has them.
    uint64_t primitive_count, vertex_count, triangle_count;
    uint64_t file_bytes;    // of every file that was read
    uint32_t default_scene; // the file's choice, or else 0; DIO_NO_INDEX if it has no scenes, and all nodes are shown
    uint32_t depth;         // levels of nodes
    const char *format;     // such as "glTF" or "FBX"; of the model inside, for an archive
} dio_model_info;
DIO_DEFAULTS(dio_model_info, dio_model_info);

// What the file says of itself, and its totals.
DIO_API dio_status dio_model_get_info(dio_model model, dio_model_info *out);

// Scales, then rotates, then moves to a position in double precision. The layout is frozen.
typedef struct dio_dtransform {
    dio_dvec3 position;
    dio_quat quaternion;
    dio_vec3 scale;
    uint32_t reserved;
} dio_dtransform;
// clang-format off
#define DIO_DTRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, 0}
// clang-format on

typedef struct dio_model_node {
    size_t struct_size;
    dio_dtransform pose;                        // relative to the parent; a matrix is decomposed, losing any shear
    uint32_t parent, mesh, skin, camera, light; // indices, or DIO_NO_INDEX, which is the default
    uint32_t morph_weight_count;
} dio_model_node;
DIO_DEFAULTS(dio_model_node, dio_model_node);

// A node as the file has it, before any animation. An index past its list is DIO_ARGUMENT, here and below.
DIO_API dio_status dio_model_get_node(dio_model model, uint32_t node, dio_model_node *out);

// `out` starts from dio_material_defaults(). The maps of a material that no primitive uses are empty.
DIO_API dio_status dio_model_get_material(dio_model model, uint32_t material, dio_material *out);

// What the picture's header says, before any shrinking. All zero if it is unused or could not be read.
DIO_API dio_status dio_model_get_image_info(dio_model model, uint32_t image, dio_image_info *out);

// The time of an animation's last key, in seconds.
DIO_API dio_status dio_model_get_duration(dio_model model, uint32_t animation, double *out_seconds);

// ---- Stages ----
//
// A stage holds any number of placements of one model, numbered from 0. Each has its own pose, animation and moved
// nodes. Everything that shows one primitive, in all placements, is one instanced surface, except that groups too far
// apart for float each get a surface with an origin of its own. Changes take effect at the next call that reads.
// placement.h has handles for placements that come and go, and animation.h blends any number of clips on them.

typedef struct dio_stage_options {
    size_t struct_size;
    uint32_t placement_count; // 1. Placements start at the identity, with no animation.
    uint32_t scene;           // DIO_NO_INDEX, the model's default
    uint32_t variant;         // DIO_NO_INDEX, the primitives' own materials
    uint32_t reserved;
} dio_stage_options;
DIO_DEFAULTS(dio_stage_options, dio_stage);

// Borrows the model, which any number of stages may share, on any threads.
DIO_API dio_status dio_stage_create(dio_model model, const dio_stage_options *options, dio_stage *out);
// Also destroys its surfaces' collections.
DIO_API void dio_stage_destroy(dio_stage stage);

// Adds placements at the end, or drops the last ones.
DIO_API dio_status dio_stage_set_placement_count(dio_stage stage, uint32_t count);

// These take DIO_NO_INDEX as dio_stage_options does.
DIO_API dio_status dio_stage_set_scene(dio_stage stage, uint32_t scene);
DIO_API dio_status dio_stage_set_variant(dio_stage stage, uint32_t variant);

// Puts placements `first` to `first + count - 1` in the world. A pose that is not finite is DIO_SCENE_VALUE. For a
// plain array, `stride` is sizeof(dio_dtransform). It may be 0 only for a single pose.
DIO_API dio_status dio_stage_place(dio_stage stage, uint32_t first, const dio_dtransform *poses, size_t count,
                                   size_t stride);

// A moment of one animation, or a cross-fade between moments of two. Each comment starts with the default.
typedef struct dio_playback {
    size_t struct_size;
    double time, next_time;  // 0, in seconds
    uint32_t animation;      // DIO_NO_INDEX, the model at rest
    uint32_t next_animation; // DIO_NO_INDEX
    float fade;           // 0, all `animation`, to 1, all `next_animation`. What only one of them moves fades to rest.
    bool loop, next_loop; // true: the time wraps round the duration. False holds the first and last keys.
    uint16_t reserved;
} dio_playback;
DIO_DEFAULTS(dio_playback, dio_playback);

// Sets the playback of placements `first` to `first + count - 1`. For a plain array, `stride` is sizeof(dio_playback),
// for which 0 also stands.
// Animated materials, lights and lenses are shared by the whole stage, and follow placement 0.
DIO_API dio_status dio_stage_animate(dio_stage stage, uint32_t first, const dio_playback *playbacks, size_t count,
                                     size_t stride);

// Gives a node a pose relative to its parent, which replaces the file's and any animation's. NULL gives them back.
DIO_API dio_status dio_stage_move_node(dio_stage stage, uint32_t placement, uint32_t node, const dio_dtransform *pose);

// Shows or hides a node with all below it, whatever the file and its animations say. DIO_NO_INDEX is the placement.
DIO_API dio_status dio_stage_show_node(dio_stage stage, uint32_t placement, uint32_t node, bool visible);

// Gives a node all its morph weights, which replace the file's and any animation's. NULL gives them back.
DIO_API dio_status dio_stage_set_morph_weights(dio_stage stage, uint32_t placement, uint32_t node, const float *weights,
                                               size_t count);

// For dio_scene. The arrays and all that they point to last until the stage is next changed or destroyed. Their items
// have the library's size, which may be more than the program's: reach one with the two functions below.
typedef struct dio_stage_content {
    size_t struct_size;
    const dio_surface *surfaces;
    size_t surface_count, surface_stride;
    const dio_light *lights;
    size_t light_count, light_stride;
    uint64_t instance_count, triangle_count; // that the surfaces draw
    uint64_t version; // for a scene's `surfaces_version`: it is new after each change, and no other stage has it
} dio_stage_content;
DIO_DEFAULTS(dio_stage_content, dio_stage_content);

// Copies of one item, whose index is below its count. To draw several stages, or a stage among other things, gather
// these into arrays of your own. The surfaces' ids have the top bit set, and are unique in the process.
static inline dio_surface dio_stage_surface_at(const dio_stage_content *content, size_t index) {
    dio_surface surface = *(const dio_surface *)((const char *)content->surfaces + index * content->surface_stride);
    surface.struct_size = sizeof surface;
    return surface;
}

// The same for a light.
static inline dio_light dio_stage_light_at(const dio_stage_content *content, size_t index) {
    dio_light light = *(const dio_light *)((const char *)content->lights + index * content->light_stride);
    light.struct_size = sizeof light;
    return light;
}

// Evaluates what has changed, on several threads if it is much. Allocates only when more is shown than ever before.
// Fails with DIO_SCENE_VALUE if the transforms overflow.
DIO_API dio_status dio_stage_update(dio_stage stage, dio_stage_content *out);

// The tightest box round every vertex that is shown, as posed, morphed and skinned: `*out_box` is relative to
// `*out_center`. With nothing to show it is empty. `placement` may be DIO_NO_INDEX, for all of them.
DIO_API dio_status dio_stage_get_bounds(dio_stage stage, uint32_t placement, dio_dvec3 *out_center,
                                        dio_bounds *out_box);

// Where a node is in the world: `*out_matrix` has no translation, which is `*out_position`. Like the calls before and
// after it, this poses only the placement that it is asked about, so it may follow each change in a loop.
DIO_API dio_status dio_stage_get_node_world(dio_stage stage, uint32_t placement, uint32_t node, dio_dvec3 *out_position,
                                            dio_mat4 *out_matrix);

typedef struct dio_stage_camera {
    size_t struct_size;
    dio_dvec3 position;
    dio_vec3 forward, up; // of unit length, and at right angles
    float fov;            // vertical, in degrees; 0 for an orthographic camera
    float height;         // of an orthographic camera's view, in world units; otherwise 0
    float aspect;         // width over height; 0 if the file leaves it to the viewport
    float near_plane;
    float far_plane; // INFINITY if the file has none
    uint32_t node;   // the first in the scene that carries it; DIO_NO_INDEX if none does, and it is at the placement
} dio_stage_camera;
DIO_DEFAULTS(dio_stage_camera, dio_stage_camera);

// Where one of the model's cameras is, as posed; DIO_GLTF_INVALID if it is broken in the file. docs/models.md turns it
// into a dio_camera.
DIO_API dio_status dio_stage_get_camera(dio_stage stage, uint32_t placement, uint32_t camera, dio_stage_camera *out);

// What an instance of a surface stands for.
typedef struct dio_stage_source {
    size_t struct_size;
    uint32_t placement, node;
    uint32_t node_instance; // among the node's GPU instances; otherwise 0
    uint32_t mesh, primitive;
    uint32_t material; // DIO_NO_INDEX for the default one
} dio_stage_source;
DIO_DEFAULTS(dio_stage_source, dio_stage_source);

// What was picked in a picture of this stage. The placement, node and primitive are those of that render, whatever has
// happened to the stage since; the material is the present variant's. DIO_ARGUMENT if the pick is of nothing, or of a
// surface that this stage did not make. To this end the surfaces have an `id_attribute`, so `pick->instance` is no
// slot. An id from dio_placement_set_id finds the first placement that has it now, and DIO_NO_INDEX for the node if
// several show that mesh.
DIO_API dio_status dio_stage_resolve_pick(dio_stage stage, const dio_pick *pick, dio_stage_source *out);

// `surface` is an index into dio_stage_content's array, and `instance` a slot of that surface's collection, or a
// pick's `instance`. With the latter the placement and node are right even if the stage has changed, but `surface` may
// have moved: if it no longer shows the node's mesh, the primitive and the material are DIO_NO_INDEX.
DIO_API dio_status dio_stage_get_source(dio_stage stage, size_t surface, size_t instance, dio_stage_source *out);

#endif
