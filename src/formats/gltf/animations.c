// Animations: samplers, channels, and the targets that their paths and pointers name.
#include "formats/gltf/accessors.h"
#include "formats/gltf/properties.h"

#include <stdlib.h>
#include <string.h>

// What a channel moves: one target, or with `repeats` above 1 that many morph weights in a row.
typedef struct aim {
    model_target target; // with a width of 0 if it is nothing that can be animated
    uint32_t repeats;
} aim;

// ---- Paths and pointers ----

// Reads a pointer's next part as an index below `count`, and returns what follows it; NULL if it is none.
static const char *skip_index(const char *pointer, uint32_t count, uint32_t *out) {
    if (!pointer || *pointer < '0' || *pointer > '9') return NULL;
    char *end = NULL;
    unsigned long long index = strtoull(pointer, &end, 10);
    if (index >= count || (*end && *end != '/')) return NULL;
    *out = (uint32_t)index;
    return end + (*end == '/');
}

static aim aim_at_node(const model_data *model, uint32_t node, const char *path) {
    static const struct {
        const char *path;
        model_target_kind kind;
        uint32_t width;
    } paths[] = {{"translation", TARGET_TRANSLATION, 3},
                 {"rotation", TARGET_ROTATION, 4},
                 {"scale", TARGET_SCALE, 3},
                 {"extensions/KHR_node_visibility/visible", TARGET_VISIBLE, 1}};
    for (size_t i = 0; i < DIO_COUNT_OF(paths); i++) {
        if (strcmp(path, paths[i].path) == 0)
            return (aim){{.kind = paths[i].kind, .object = node, .width = paths[i].width}, 1};
    }
    uint32_t weight_count = model->nodes.items[node].weight_count;
    aim weights = {{.kind = TARGET_WEIGHT, .object = node, .width = weight_count > 0}, weight_count};
    if (strcmp(path, "weights") == 0) return weights;
    const char *rest = skip_index(dio_gltf_skip_keys(path, "weights"), weight_count, &weights.target.offset);
    return rest && !*rest ? (aim){weights.target, 1} : (aim){0};
}

static aim aim_at_property(model_target_kind kind, uint32_t object, gltf_property property) {
    return (aim){{.kind = kind, .object = object, .offset = property.offset, .width = property.width}, 1};
}

static const char *skip_entry(const model_data *model, const char *pointer, const char *keys, dio_model_list list,
                              uint32_t *out_index) {
    return skip_index(dio_gltf_skip_keys(pointer, keys), count_in(model, list), out_index);
}

static aim aim_pointer(const model_data *model, const char *pointer) {
    uint32_t i = 0;
    const char *rest = skip_entry(model, pointer, "/nodes", DIO_MODEL_NODES, &i);
    if (rest) return aim_at_node(model, i, rest);
    rest = skip_entry(model, pointer, "/materials", DIO_MODEL_MATERIALS, &i);
    if (rest)
        return aim_at_property(TARGET_MATERIAL, i, dio_gltf_find_material_property(&model->materials.items[i], rest));
    rest = skip_entry(model, pointer, "/cameras", DIO_MODEL_CAMERAS, &i);
    if (rest) return aim_at_property(TARGET_LENS, i, dio_gltf_find_property(dio_gltf_lens_properties, rest));
    rest = skip_entry(model, pointer, "/extensions/KHR_lights_punctual/lights", DIO_MODEL_LIGHTS, &i);
    return aim_at_property(TARGET_LIGHT, i, dio_gltf_find_property(dio_gltf_light_properties, rest));
}

static aim read_aim(gltf_loader *loader, const json_t *channel) {
    dio_json_require(loader, channel, "target");
    const json_t *json = dio_json_object(loader, channel, "target");
    dio_json_require(loader, json, "path");
    uint32_t node = dio_json_entry(loader, json, "node", DIO_MODEL_NODES);
    const char *pointer =
        dio_json_string(loader, dio_json_extension(loader, json, "KHR_animation_pointer"), "pointer", NULL);
    const char *path = dio_json_string(loader, json, "path", "");
    if (!pointer && node == DIO_NO_INDEX) return (aim){0}; // to be ignored: glTF 2.0, section 3.11
    aim found =
        pointer ? aim_pointer(loader->builder->model, pointer) : aim_at_node(loader->builder->model, node, path);
    if (!found.target.width) {
        dio_gltf_warn(loader, json, NULL, "\"%.200s\" is nothing that can be animated; the channel is ignored",
                      pointer ? pointer : path);
    }
    return found;
}

// ---- Samplers and channels ----

static void read_times(gltf_loader *loader, const json_t *sampler, model_channel *channel) {
    dio_json_require(loader, sampler, "input");
    gltf_accessor *input = dio_gltf_accessor(loader, sampler, "input", 1 << SHAPE_SCALAR);
    const float *times = dio_gltf_finite_floats(loader, input, false);
    if (!times) return;
    if (!input->count) dio_gltf_reject(loader, sampler, "input", "the accessor has no keys");
    uint32_t key = DIO_MAX(input->sorted_count, 1);
    while (key < input->count && times[key] >= times[key - 1]) key++;
    input->sorted_count = key;
    if (key < input->count) {
        dio_gltf_reject(loader, sampler, "input", "times must increase, but key %u is at %g, after one at %g", key,
                        (double)times[key], (double)times[key - 1]);
    }
    channel->times = times;
    channel->key_count = input->count;
}

static void add_channel(gltf_loader *loader, const json_t *sampler, const aim *goal, model_channel channel) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const model_target *target = &goal->target;
    dio_json_require(loader, sampler, "output");
    gltf_accessor *output = dio_gltf_accessor(loader, sampler, "output", 1u << (target->width - 1));
    channel.interpolation = dio_json_choice(loader, sampler, "interpolation", interpolations, INTERPOLATE_LINEAR);
    channel.values =
        dio_gltf_finite_floats(loader, output, target->kind == TARGET_ROTATION || target->kind == TARGET_WEIGHT);
    if (!channel.values) return;
    uint64_t needed =
        (uint64_t)channel.key_count * goal->repeats * (channel.interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (output->count != needed) {
        dio_gltf_reject(loader, sampler, "output", "the accessor has a count of %u, where %u keys need %llu",
                        output->count, channel.key_count, (unsigned long long)needed);
        return;
    }
    dio_status status = dio_builder_add_channel(loader->builder, *target, goal->repeats, channel, output->largest);
    dio_gltf_check_at(loader, status, sampler, NULL);
}

// Returns the time of its last key, or 0 if it is broken.
static double read_channel(gltf_loader *loader, const json_t *samplers, const json_t *json) {
    model_channel channel = {0};
    dio_json_require(loader, json, "sampler");
    const json_t *sampler =
        dio_json_item(loader, samplers, dio_json_index(loader, json, "sampler", json_array_size(samplers)));
    read_times(loader, sampler, &channel);
    aim goal = read_aim(loader, json);
    if (goal.target.width && !loader->status) add_channel(loader, sampler, &goal, channel);
    return loader->status || !channel.times ? 0 : channel.times[channel.key_count - 1];
}

// Returns the duration.
static double read_channels(gltf_loader *loader, const json_t *json) {
    const json_t *samplers = dio_json_array(loader, json, "samplers"), *list = dio_json_array(loader, json, "channels");
    double duration = 0;
    for (size_t i = 0; i < json_array_size(list) && !loader->status; i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        duration = fmax(duration, read_channel(loader, samplers, dio_json_item(loader, list, i)));
        dio_gltf_forgive(attempt, "the channel is ignored");
    }
    return duration;
}

void dio_gltf_read_animations(gltf_loader *loader) {
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_ANIMATIONS) && !loader->status; i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        double duration = read_channels(loader, dio_json_entry_at(loader, DIO_MODEL_ANIMATIONS, i));
        dio_gltf_forgive(attempt, "the animation moves nothing");
        if (loader->status) return;
        dio_gltf_check(loader,
                       dio_builder_add_animation(loader->builder, name_of(loader, DIO_MODEL_ANIMATIONS, i), duration));
    }
}
