// From a file's bytes to its JSON: the GLB container, the version, the extensions and the top-level lists.
#include "gltf/buffers.h"
#include "gltf/files.h"
#include "gltf/json.h"

#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
    DEEPEST_JSON = 256,        // the parser recurses
    BYTES_PER_JSON_MARK = 100, // about what the parser allocates for each bracket or comma
};

static const char *const supported_extensions[] = {
    "EXT_materials_bump",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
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
};

static bool starts_with(gltf_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static gltf_bytes read_chunks(gltf_loader *loader, gltf_bytes glb) {
    gltf_bytes json = {0};
    for (size_t offset = GLB_HEADER_SIZE; glb.size - offset >= CHUNK_HEADER_SIZE && !loader->binary_chunk.data;) {
        uint32_t type = read_uint32(glb.data + offset + 4);
        gltf_bytes chunk = {glb.data + offset + CHUNK_HEADER_SIZE, read_uint32(glb.data + offset)};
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

static gltf_bytes unwrap_glb(gltf_loader *loader, gltf_bytes file) {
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
    return loader->status ? file : read_chunks(loader, (gltf_bytes){file.data, DIO_MAX(length, GLB_HEADER_SIZE)});
}

// Drops a byte-order mark, and the zeros with which some exporters pad a chunk.
static gltf_bytes trim(gltf_bytes json) {
    if (starts_with(json, "\xef\xbb\xbf")) json = (gltf_bytes){json.data + 3, json.size - 3};
    while (json.size && json.data[json.size - 1] == 0) json.size--;
    return json;
}

// The parser allocates by itself, so what it will take is counted first. So are the nodes, since parsing too many of
// them would take seconds.
static void weigh(gltf_loader *loader, gltf_bytes json) {
    size_t marks = 0, nodes = 0;
    ptrdiff_t depth = 0;
    bool in_string = false, in_nodes = false;
    for (size_t i = 0; i < json.size && depth <= DEEPEST_JSON; i++) {
        unsigned char c = json.data[i];
        if (c == '"') in_string = !in_string;
        if (c == '"' && in_string && depth == 1) {
            in_nodes = starts_with((gltf_bytes){json.data + i, json.size - i}, "\"nodes\"");
        }
        if (c == '\\') i++;
        if (in_string) continue;
        marks += c == '{' || c == '[' || c == ',';
        nodes += in_nodes && depth == 2 && c == '{';
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
    dio_gltf_within(loader, NULL, (double)depth, "levels of JSON", DEEPEST_JSON, "fixed");
    dio_gltf_within(loader, NULL, (double)nodes, "nodes", loader->options.max_nodes, "max_nodes");
    dio_gltf_afford(loader, NULL, (double)marks * BYTES_PER_JSON_MARK);
}

static const char *why_not_json(gltf_bytes json) {
    if (starts_with(json, "\xff\xfe") || starts_with(json, "\xfe\xff")) return "the file is UTF-16; glTF must be UTF-8";
    if (starts_with(json, "version https://git-lfs")) return "the file is a Git LFS pointer, not the model itself";
    for (size_t i = 0; i < json.size; i++) {
        if (json.data[i] > ' ') return json.data[i] == '{' ? NULL : "the file is neither glTF nor GLB";
    }
    return "the file is empty";
}

static void parse(gltf_loader *loader, gltf_bytes json) {
    const char *reason = why_not_json(json);
    if (reason) dio_gltf_reject(loader, NULL, NULL, "%s", reason);
    if (!loader->status) weigh(loader, json);
    if (loader->status) return;
    json_error_t error;
    loader->root = json_loadb((const char *)json.data, json.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (loader->root) return;
    dio_gltf_reject(loader, NULL, NULL, "bad JSON at line %d, column %d: %s", error.line, error.column, error.text);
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
    dio_model_info *info = &loader->model->info;
    info->version = dio_gltf_keep_string(loader, version);
    info->generator = dio_gltf_keep_string(loader, dio_json_string(loader, asset, "generator", ""));
    info->copyright = dio_gltf_keep_string(loader, dio_json_string(loader, asset, "copyright", ""));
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
        dio_gltf_add_name(loader, list, name);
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
    } places[] = {
        [DIO_MODEL_SCENES] = {"", "scenes"},
        [DIO_MODEL_NODES] = {"", "nodes"},
        [DIO_MODEL_MESHES] = {"", "meshes"},
        [DIO_MODEL_MATERIALS] = {"", "materials"},
        [DIO_MODEL_TEXTURES] = {"", "textures"},
        [DIO_MODEL_IMAGES] = {"", "images"},
        [DIO_MODEL_SKINS] = {"", "skins"},
        [DIO_MODEL_ANIMATIONS] = {"", "animations"},
        [DIO_MODEL_CAMERAS] = {"", "cameras"},
        [DIO_MODEL_LIGHTS] = {"extensions/KHR_lights_punctual", "lights"},
        [DIO_MODEL_VARIANTS] = {"extensions/KHR_materials_variants", "variants"},
    };
    for (dio_model_list list = 0; list < DIO_COUNT_OF(places); list++) {
        const json_t *owner = dio_json_descend(loader, loader->root, places[list].owner);
        const json_t *entries = loader->lists[list] = dio_json_objects(loader, owner, places[list].key);
        for (size_t i = 0; i < json_array_size(entries) && !loader->status; i++) {
            const json_t *entry = json_array_get(entries, i);
            const char *name = json_string_value(json_object_get(entry, "name")); // a number there harms nothing
            const char *uri = list == DIO_MODEL_IMAGES ? dio_json_string(loader, entry, "uri", "") : "";
            dio_gltf_add_name(loader, list, name && *name ? name : dio_gltf_is_data_uri(uri) ? "" : uri);
        }
    }
}

void dio_gltf_read_document(gltf_loader *loader, gltf_bytes file) {
    gltf_bytes json = starts_with(file, "glTF") ? unwrap_glb(loader, file) : file;
    if (!loader->status) parse(loader, trim(json));
    if (loader->status) return;
    read_asset(loader);
    read_extensions(loader, "extensionsRequired", DIO_MODEL_REQUIRED_EXTENSIONS);
    read_extensions(loader, "extensionsUsed", DIO_MODEL_EXTENSIONS);
    read_lists(loader);
}
