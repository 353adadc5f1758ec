// `diorama info`: the facts are gathered as JSON, which info_text.c can also lay out for reading.
#include "commands.h"
#include "failure.h"
#include "info/info_text.h"
#include "model_file.h"

#include <stdlib.h>

// A model at rest, in the scene that the flags choose.
typedef struct staged_model {
    model_file file;
    dio_stage stage;
    dio_stage_content content;
} staged_model;

typedef void (*describe_fn)(const staged_model *model, uint32_t index, json_t *entry);

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

// To a float's own precision, so that 0.8 does not read 0.800000011920929.
static json_t *json_float(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value);
    return json_real(strtod(digits, NULL));
}

static json_t *list_layers(const dio_material *m) {
    const struct {
        const char *name;
        bool present;
    } layers[] = {
        {"unlit", m->unlit},
        {"emissive", m->emissive.r + m->emissive.g + m->emissive.b > 0},
        {"transmission", m->transmission > 0},
        {"volume", m->thickness > 0},
        {"dispersion", m->dispersion > 0},
        {"clearcoat", m->clearcoat > 0},
        {"sheen", m->sheen_color.r + m->sheen_color.g + m->sheen_color.b > 0},
        {"iridescence", m->iridescence > 0},
        {"anisotropy", m->anisotropy > 0},
        {"diffuse_transmission", m->diffuse_transmission > 0},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        if (layers[i].present) json_array_append_new(list, json_string(layers[i].name));
    }
    return list;
}

static void describe_material(const staged_model *model, uint32_t index, json_t *entry) {
    static const char *const modes[] = {
        [DIO_ALPHA_OPAQUE] = "opaque", [DIO_ALPHA_MASK] = "mask", [DIO_ALPHA_BLEND] = "blend"};
    dio_material material = dio_material_defaults();
    if (dio_model_get_material(model->file.model, index, &material)) return;
    dio_rgba color = material.base_color;
    put(entry, "base_color",
        json_pack("[oooo]", json_float(color.r), json_float(color.g), json_float(color.b), json_float(color.a)));
    put(entry, "metallic", json_float(material.metallic));
    put(entry, "roughness", json_float(material.roughness));
    put(entry, "alpha_mode", json_string(modes[dio_material_alpha_mode(&material)]));
    put(entry, "double_sided", json_boolean(material.double_sided));
    put(entry, "features", list_layers(&material));
}

static void describe_image(const staged_model *model, uint32_t index, json_t *entry) {
    dio_image_info image = {0};
    if (dio_model_get_image_info(model->file.model, index, &image) || !image.width) return;
    put(entry, "format", json_string(dio_image_format_name(image.format)));
    put(entry, "width", json_integer(image.width));
    put(entry, "height", json_integer(image.height));
}

static void describe_animation(const staged_model *model, uint32_t index, json_t *entry) {
    double seconds = 0;
    if (!dio_model_get_duration(model->file.model, index, &seconds)) put(entry, "duration", json_float(seconds));
}

static void describe_camera(const staged_model *model, uint32_t index, json_t *entry) {
    dio_stage_camera camera = dio_stage_camera_defaults();
    if (dio_stage_get_camera(model->stage, 0, index, &camera)) return;
    put(entry, "type", json_string(camera.fov > 0 ? "perspective" : "orthographic"));
    if (camera.fov > 0) put(entry, "fov", json_float(camera.fov));
    if (camera.height > 0) put(entry, "height", json_float(camera.height));
}

// Objects with a name and what `describe` adds.
static json_t *list_entries(const staged_model *model, dio_model_list list, describe_fn describe) {
    json_t *entries = must(json_array());
    for (uint32_t i = 0; i < dio_model_count(model->file.model, list); i++) {
        json_t *entry = must(json_pack("{so}", "name", json_text(dio_model_name(model->file.model, list, i))));
        describe(model, i, entry);
        json_array_append_new(entries, entry);
    }
    return entries;
}

static json_t *count_things(const staged_model *model, const dio_model_info *info) {
    static const struct {
        const char *key;
        dio_model_list list;
    } lists[] = {
        {"scenes", DIO_MODEL_SCENES},       {"nodes", DIO_MODEL_NODES},           {"meshes", DIO_MODEL_MESHES},
        {"materials", DIO_MODEL_MATERIALS}, {"textures", DIO_MODEL_TEXTURES},     {"images", DIO_MODEL_IMAGES},
        {"skins", DIO_MODEL_SKINS},         {"animations", DIO_MODEL_ANIMATIONS}, {"cameras", DIO_MODEL_CAMERAS},
        {"lights", DIO_MODEL_LIGHTS},       {"variants", DIO_MODEL_VARIANTS}};
    json_t *counts = must(json_object());
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        put(counts, lists[i].key, json_integer(dio_model_count(model->file.model, lists[i].list)));
    }
    put(counts, "primitives", json_integer((json_int_t)info->primitive_count));
    put(counts, "vertices", json_integer((json_int_t)info->vertex_count));
    put(counts, "triangles", json_integer((json_int_t)info->triangle_count));
    put(counts, "drawn_instances", json_integer((json_int_t)model->content.instance_count));
    put(counts, "drawn_triangles", json_integer((json_int_t)model->content.triangle_count));
    return counts;
}

static json_t *json_sum(dio_dvec3 a, dio_vec3 b) {
    return json_pack("[fff]", a.x + b.x, a.y + b.y, a.z + b.z);
}

static json_t *describe_bounds(const staged_model *model) {
    dio_dvec3 center;
    dio_bounds box;
    if (dio_stage_get_bounds(model->stage, DIO_NO_INDEX, &center, &box) || box.min.x > box.max.x) return json_null();
    dio_dvec3 minus_low = {-box.min.x, -box.min.y, -box.min.z};
    return json_pack("{so so so}", "min", json_sum(center, box.min), "max", json_sum(center, box.max), "size",
                     json_sum(minus_low, box.max));
}

static json_t *list_warnings(const staged_model *model) {
    json_t *warnings = model_names(&model->file, DIO_MODEL_WARNINGS);
    add_subject_warnings(&(dio_subject_info){.instance_count = model->content.instance_count}, warnings);
    return warnings;
}

static json_t *describe_model(const staged_model *model, const char *path) {
    dio_model_info info = dio_model_info_defaults();
    dio_model_get_info(model->file.model, &info);
    json_t *facts = must(json_object());
    put(facts, "file", json_text(path));
    put(facts, "bytes", json_integer((json_int_t)info.file_bytes));
    put(facts, "format", json_text(info.format));
    put(facts, "version", json_text(info.version));
    put(facts, "generator", json_text(info.generator));
    put(facts, "copyright", json_text(info.copyright));
    put(facts, "counts", count_things(model, &info));
    put(facts, "bounds", describe_bounds(model));
    put(facts, "extensions", model_names(&model->file, DIO_MODEL_EXTENSIONS));
    put(facts, "required_extensions", model_names(&model->file, DIO_MODEL_REQUIRED_EXTENSIONS));
    put(facts, "scenes", model_names(&model->file, DIO_MODEL_SCENES));
    put(facts, "materials", list_entries(model, DIO_MODEL_MATERIALS, describe_material));
    put(facts, "variants", model_names(&model->file, DIO_MODEL_VARIANTS));
    put(facts, "images", list_entries(model, DIO_MODEL_IMAGES, describe_image));
    put(facts, "animations", list_entries(model, DIO_MODEL_ANIMATIONS, describe_animation));
    put(facts, "cameras", list_entries(model, DIO_MODEL_CAMERAS, describe_camera));
    put(facts, "warnings", list_warnings(model));
    return facts;
}

static bool stage_model(const settings *given, staged_model *model) {
    dio_shot chosen = dio_shot_defaults();
    dio_stage_options options = dio_stage_defaults();
    if (!choose_from_model(given, &model->file, &chosen)) return false;
    options.scene = chosen.scene;
    bool staged = ok(dio_stage_create(model->file.model, &options, &model->stage)) &&
                  ok(dio_stage_update(model->stage, &model->content));
    if (!staged) name_in_failure(model->file.path);
    return staged;
}

int run_info(settings *given) {
    staged_model model = {.content = dio_stage_content_defaults()};
    bool opened = model_file_open(given, given->inputs[0], &model.file) && stage_model(given, &model);
    if (opened) {
        json_t *facts = describe_model(&model, given->inputs[0]);
        if (given->json) {
            print_json(json_incref(facts));
        } else {
            print_facts(facts);
        }
        json_decref(facts);
    }
    dio_stage_destroy(model.stage);
    model_file_close(&model.file);
    return opened ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
