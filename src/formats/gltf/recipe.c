// Which accessors a primitive's vertices come from, and which of their flaws it can do without.
#include "formats/gltf/recipe.h"

#include "formats/gltf/json.h"

#include <stdio.h>

enum { MOST_MORPH_TARGETS = UINT16_MAX };

static const char *const morph_names[MORPH_STREAMS] = {"POSITION", "NORMAL", "TANGENT"};

// An attribute needs at least `width` components, and as many elements as there are positions. More are ignored.
static const gltf_accessor *read_attribute(gltf_loader *loader, const gltf_recipe *recipe, const json_t *attributes,
                                           const char *name, uint32_t width, uint32_t allowed_width) {
    unsigned vectors = 1 << SHAPE_VEC2 | 1 << SHAPE_VEC3 | 1 << SHAPE_VEC4;
    const gltf_accessor *accessor = dio_gltf_accessor(loader, attributes, name, vectors & ~0U << (width - 1));
    const gltf_accessor *positions = recipe->from.streams[STREAM_POSITION];
    if (!accessor) return NULL;
    if (positions && accessor->count < positions->count) {
        dio_gltf_reject(loader, attributes, name, "accessors[%u] has a count of %u, where POSITION has %u",
                        accessor->index, accessor->count, positions->count);
    } else if (positions && accessor->count > positions->count) {
        dio_gltf_warn(loader, attributes, name, "accessors[%u] has a count of %u; only POSITION's %u are read",
                      accessor->index, accessor->count, positions->count);
    }
    if (accessor->width > allowed_width) {
        dio_gltf_warn(loader, attributes, name, "accessors[%u] has %u components; only the first %u are read",
                      accessor->index, accessor->width, allowed_width);
    }
    return loader->status ? NULL : accessor;
}

static void read_stream(gltf_loader *loader, const json_t *json, gltf_recipe *recipe, gltf_stream stream,
                        const char *name, uint32_t width) {
    const json_t *attributes = dio_json_object(loader, json, "attributes");
    const json_t *draco_ids = dio_json_descend(loader, json, "extensions/KHR_draco_mesh_compression/attributes");
    recipe->from.draco_ids[stream] = (uint32_t)dio_json_whole(loader, draco_ids, name, UINT32_MAX - 1, DIO_NO_INDEX);
    recipe->from.streams[stream] =
        read_attribute(loader, recipe, attributes, name, width, stream == STREAM_COLOR ? 4 : width);
}

static void read_optional_stream(gltf_loader *loader, const json_t *json, gltf_recipe *recipe, gltf_stream stream,
                                 const char *name, uint32_t width) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    read_stream(loader, json, recipe, stream, name, width);
    dio_gltf_forgive(attempt, "the attribute is left out");
}

void dio_gltf_read_coordinates(gltf_loader *loader, const json_t *json, const gltf_material *material,
                               gltf_recipe *recipe) {
    for (unsigned set = 0; set < 2; set++) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%u", material->texcoords[set]);
        (material->uses_set[set] ? read_stream : read_optional_stream)(loader, json, recipe, STREAM_UV0 + set, name, 2);
    }
}

static void read_influences(gltf_loader *loader, const json_t *json, gltf_recipe *recipe) {
    static const char *const names[INFLUENCE_SETS][2] = {
        {"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}, {"JOINTS_2", "WEIGHTS_2"}, {"JOINTS_3", "WEIGHTS_3"}};
    const gltf_accessor **streams = recipe->from.streams;
    for (unsigned set = 0; set < INFLUENCE_SETS; set++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_stream(loader, json, recipe, STREAM_JOINTS + set, names[set][0], 4);
        read_stream(loader, json, recipe, STREAM_WEIGHTS + set, names[set][1], 4);
        if (!streams[STREAM_JOINTS + set] != !streams[STREAM_WEIGHTS + set]) {
            dio_gltf_reject(loader, json, "attributes", "%s and %s must come together", names[set][0], names[set][1]);
        }
        if (dio_gltf_forgive(attempt, "those joints are left out"))
            streams[STREAM_JOINTS + set] = streams[STREAM_WEIGHTS + set] = NULL;
        if (!streams[STREAM_JOINTS + set]) return;
    }
}

static void read_target(gltf_loader *loader, const json_t *list, size_t index, gltf_recipe *recipe) {
    for (size_t stream = 0; stream < MORPH_STREAMS; stream++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        const json_t *target = dio_json_item(loader, list, index);
        recipe->targets[index].streams[stream] = read_attribute(loader, recipe, target, morph_names[stream], 3, 3);
        dio_gltf_forgive(attempt, "the morph target does not move that attribute");
        if (!target) return;
    }
}

static void read_targets(gltf_loader *loader, const json_t *json, gltf_recipe *recipe) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    const json_t *list = dio_json_array(loader, json, "targets"), *too_rich = NULL;
    dio_gltf_forgive(attempt, "the primitive is not morphed");
    size_t count = json_array_size(list);
    dio_gltf_within(loader, list, (double)count, "morph targets in one primitive", MOST_MORPH_TARGETS, "fixed");
    recipe->targets = dio_gltf_borrow(loader, count, sizeof *recipe->targets);
    if (!recipe->targets) return;
    recipe->from.target_count = count;
    for (size_t i = 0; i < count; i++) {
        const json_t *target = json_array_get(list, i);
        read_target(loader, list, i, recipe);
        if (dio_json_has(target, "TEXCOORD_0") || dio_json_has(target, "COLOR_0")) too_rich = target;
    }
    if (too_rich) dio_gltf_warn(loader, too_rich, NULL, "only POSITION, NORMAL and TANGENT are morphed");
}

static void read_topology(gltf_loader *loader, const json_t *json, gltf_sources *from) {
    const json_t *draco = dio_json_extension(loader, json, "KHR_draco_mesh_compression");
    dio_json_require(loader, draco, "bufferView");
    from->draco = dio_gltf_plain_view(loader, draco, "bufferView");
    from->mode = (uint32_t)dio_json_whole(loader, json, "mode", DRAW_TRIANGLE_FAN, DRAW_TRIANGLES);
    from->indices = dio_gltf_accessor(loader, json, "indices", 1 << SHAPE_SCALAR);
    if (from->indices && !dio_gltf_is_unsigned(from->indices->component)) {
        dio_gltf_warn(loader, json, "indices", "the accessor's componentType is %d, where indices should be unsigned",
                      from->indices->component);
    }
}

void dio_gltf_read_recipe(gltf_loader *loader, const json_t *json, const gltf_material *material, gltf_recipe *recipe) {
    memset(recipe, 0, sizeof *recipe); // recipes are compared by their bytes, padding included
    dio_json_require(loader, json, "attributes");
    read_stream(loader, json, recipe, STREAM_POSITION, "POSITION", 3);
    read_optional_stream(loader, json, recipe, STREAM_NORMAL, "NORMAL", 3);
    // Without normals, tangents are ignored (glTF 2.0, section 3.7.2.1).
    if (recipe->from.streams[STREAM_NORMAL]) read_optional_stream(loader, json, recipe, STREAM_TANGENT, "TANGENT", 4);
    read_stream(loader, json, recipe, STREAM_COLOR, "COLOR_0", 3);
    dio_gltf_read_coordinates(loader, json, material, recipe);
    read_influences(loader, json, recipe);
    read_targets(loader, json, recipe);
    read_topology(loader, json, &recipe->from);
    if (!recipe->from.streams[STREAM_POSITION])
        dio_gltf_warn(loader, json, NULL, "the primitive has no POSITION, and is left out");
}
