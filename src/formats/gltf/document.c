// From a file's bytes to its JSON: the GLB container, the version, the extensions and the top-level lists.
#include "formats/gltf/json.h"
#include "formats/gltf/json_text.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
};

static const char *const supported_extensions[] = {
    "CESIUM_RTC",
    "EXT_materials_bump",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp", // metadata, which changes no picture
    "KHR_xmp_json_ld",
    "MSFT_lod", // a node is itself the finest level, and the others are in no scene
    // A VRM avatar is drawn at rest, with the glTF materials that stand in for its toon shading.
    "VRM",
    "VRMC_materials_mtoon",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_vrm",
    "VRMC_vrm_animation",
};

// A length in the header that is too small is ignored: some exporters leave out the padding or the headers.
static model_bytes read_chunks(gltf_loader *loader, model_bytes glb) {
    model_bytes json = {0};
    for (size_t offset = GLB_HEADER_SIZE; glb.size - offset >= CHUNK_HEADER_SIZE && !loader->binary_chunk.data;) {
        uint32_t type = read_uint32(glb.data + offset + 4);
        model_bytes chunk = {glb.data + offset + CHUNK_HEADER_SIZE, read_uint32(glb.data + offset)};
        bool is_past_end = offset >= read_uint32(glb.data + 8);
        if (is_past_end && json.data && type != CHUNK_BINARY) break;
        if (chunk.size > glb.size - offset - CHUNK_HEADER_SIZE) {
            dio_gltf_reject(loader, NULL, NULL, "the GLB is truncated: the chunk at byte %zu claims %zu bytes of %zu",
                            offset, chunk.size, glb.size);
            break;
        }
        if (type == CHUNK_JSON && !json.data) json = chunk;
        if (type == CHUNK_BINARY) loader->binary_chunk = chunk;
        if (!json.data) break;
        offset += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data) dio_gltf_reject(loader, NULL, NULL, "the GLB does not start with a JSON chunk");
    return json;
}

static model_bytes unwrap_glb(gltf_loader *loader, model_bytes file) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE) {
        dio_gltf_reject(loader, NULL, NULL, "the GLB is truncated: it ends inside its header");
        return file;
    }
    uint32_t version = read_uint32(file.data + 4), length = read_uint32(file.data + 8);
    if (version != 2) {
        dio_gltf_refuse(loader, DIO_GLTF_UNSUPPORTED, NULL, NULL, "the GLB has version %u; only 2 is read", version);
    } else if (length > file.size) {
        dio_gltf_reject(loader, NULL, NULL, "the GLB is truncated: its header says %u bytes, and it has %zu", length,
                        file.size);
    }
    return loader->status ? file : read_chunks(loader, file);
}

// Drops a byte-order mark, and the zeros with which some exporters pad a chunk.
static model_bytes trim(model_bytes json) {
    json = without_byte_order_mark(json);
    while (json.size && json.data[json.size - 1] == 0) json.size--;
    return json;
}

static void keep_text(gltf_loader *loader, const char *text, const char **out) {
    if (!loader->status) dio_gltf_check(loader, dio_builder_keep_text(loader->builder, text, out));
}

static void read_asset(gltf_loader *loader) {
    dio_json_require(loader, loader->root, "asset");
    const json_t *asset = dio_json_object(loader, loader->root, "asset");
    dio_json_require(loader, asset, "version");
    const char *version = json_number_value(json_object_get(asset, "version")) == 2
                              ? "2.0"
                              : dio_json_string(loader, asset, "version", "");
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0')) {
        dio_gltf_refuse(loader, DIO_GLTF_UNSUPPORTED, asset, "version", "is \"%.20s\"; only glTF 2 is read", version);
    }
    const char *least = dio_json_string(loader, asset, "minVersion", "2.0");
    if (strcmp(least, "2.0") > 0) {
        dio_gltf_refuse(loader, DIO_GLTF_UNSUPPORTED, asset, "minVersion", "the model needs glTF %.20s; 2.0 is read",
                        least);
    }
    dio_model_info *info = &loader->builder->model->info;
    keep_text(loader, version, &info->version);
    keep_text(loader, json_string_value(json_object_get(asset, "generator")), &info->generator);
    keep_text(loader, json_string_value(json_object_get(asset, "copyright")), &info->copyright);
}

static bool is_supported(const char *extension) {
    for (size_t i = 0; i < DIO_COUNT_OF(supported_extensions); i++) {
        if (strcmp(extension, supported_extensions[i]) == 0) return true;
    }
    return false;
}

static void read_extensions(gltf_loader *loader, const char *key, dio_model_list list) {
    const json_t *names = dio_json_array(loader, loader->root, key);
    for (size_t i = 0; i < json_array_size(names) && !loader->status; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) {
            dio_gltf_reject(loader, names, DIO_PATH("[%zu]", i), "must be a string");
            return;
        }
        dio_gltf_check(loader, dio_builder_add_name(loader->builder, list, name));
        if (is_supported(name)) continue;
        if (list == DIO_MODEL_REQUIRED_EXTENSIONS) {
            dio_gltf_refuse(loader, DIO_GLTF_UNSUPPORTED, names, DIO_PATH("[%zu]", i),
                            "the required extension %.200s is not supported", name);
        }
        dio_gltf_warn(loader, names, DIO_PATH("[%zu]", i), "the extension %.200s is not supported, and is ignored",
                      name);
    }
}

static void read_lists(gltf_loader *loader) {
    static const struct {
        const char *owner, *key;
        bool is_optional;
    } places[] = {
        [DIO_MODEL_SCENES] = {"", "scenes", false},
        [DIO_MODEL_NODES] = {"", "nodes", false},
        [DIO_MODEL_MESHES] = {"", "meshes", false},
        [DIO_MODEL_MATERIALS] = {"", "materials", true},
        [DIO_MODEL_TEXTURES] = {"", "textures", true},
        [DIO_MODEL_IMAGES] = {"", "images", true},
        [DIO_MODEL_SKINS] = {"", "skins", true},
        [DIO_MODEL_ANIMATIONS] = {"", "animations", true},
        [DIO_MODEL_CAMERAS] = {"", "cameras", true},
        [DIO_MODEL_LIGHTS] = {"extensions/KHR_lights_punctual", "lights", true},
        [DIO_MODEL_VARIANTS] = {"extensions/KHR_materials_variants", "variants", true},
    };
    for (dio_model_list list = 0; list < DIO_COUNT_OF(places); list++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        loader->lists[list] =
            dio_json_array(loader, dio_json_descend(loader, loader->root, places[list].owner), places[list].key);
        if (places[list].is_optional) dio_gltf_forgive(attempt, "it is read as empty");
    }
}

static void add_names(gltf_loader *loader, dio_model_list list) {
    for (size_t i = 0; i < count_of(loader, list) && !loader->status; i++) {
        dio_gltf_check(loader, dio_builder_add_name(loader->builder, list, name_of(loader, list, i)));
    }
}

// The centre is in the Earth's frame, in which Z is up, and Cesium adds it after turning the model from Y up to Z up.
// In the model's own frame that is (x, z, -y).
static void read_center(gltf_loader *loader) {
    double center[3] = {0, 0, 0};
    const json_t *json = json_object_get(json_object_get(loader->root, "extensions"), "CESIUM_RTC");
    dio_json_doubles(loader, json, "center", center, 3);
    dio_affine *root = &loader->builder->model->root;
    root->c[3][0] = center[0], root->c[3][1] = center[2], root->c[3][2] = 0 - center[1];
    if (!dio_affine_fits_float(root)) dio_gltf_reject(loader, json, "center", "is too large for float");
}

// Before version 1, a VRM avatar faces -Z, and so would show its back.
static void face_forwards(gltf_loader *loader) {
    dio_affine *root = &loader->builder->model->root;
    if (json_object_get(json_object_get(loader->root, "extensions"), "VRM")) root->c[0][0] = root->c[2][2] = -1;
}

void dio_gltf_read_document(gltf_loader *loader, model_bytes file) {
    model_bytes json = starts_with(file, "glTF") ? unwrap_glb(loader, file) : file;
    if (!loader->status) dio_gltf_parse_json(loader, trim(json));
    if (loader->status) return;
    read_asset(loader);
    read_extensions(loader, "extensionsRequired", DIO_MODEL_REQUIRED_EXTENSIONS);
    gltf_attempt attempt = dio_gltf_attempt(loader);
    read_extensions(loader, "extensionsUsed", DIO_MODEL_EXTENSIONS);
    dio_gltf_forgive(attempt, "the rest of the list is ignored");
    read_lists(loader);
    add_names(loader, DIO_MODEL_TEXTURES);
    add_names(loader, DIO_MODEL_VARIANTS);
    read_center(loader);
    face_forwards(loader);
}
