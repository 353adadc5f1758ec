// glTF 2.0 and its binary container, GLB.
#include "base/platform/pages.h"
#include "formats/gltf/loader.h"

enum { BYTES_TO_JUDGE = 84 };

// A binary file that happens to start with a brace soon has a zero byte. JSON has those only as padding at its end.
static bool is_binary(model_bytes file) {
    while (file.size && file.data[file.size - 1] == 0) file.size--;
    return memchr(file.data, 0, DIO_MIN(file.size, BYTES_TO_JUDGE));
}

bool dio_is_gltf(model_bytes file) {
    if (starts_with(file, "glTF")) return true;
    model_bytes text = without_byte_order_mark(file);
    size_t first = 0;
    while (first < text.size && text.data[first] <= ' ') first++;
    return first < text.size && text.data[first] == '{' && !is_binary(text);
}

// The parsed JSON of a large assembly is larger than its meshes, and making those needs none of these lists. A flaw
// that was set aside is reported by its place in them.
static void forget_long_lists(gltf_loader *loader) {
    enum { MANY_ACCESSORS = 10000 };
    if (loader->accessor_count < MANY_ACCESSORS || loader->first_set_aside) return;
    loader->lists[DIO_MODEL_MESHES] = loader->lists[DIO_MODEL_NODES] = NULL;
    json_object_del(loader->root, "accessors");
    json_object_del(loader->root, "meshes");
    json_object_del(loader->root, "nodes");
    dio_return_freed_memory();
}

static void complete(gltf_loader *loader) {
    forget_long_lists(loader);
    dio_gltf_check(loader, dio_builder_complete(loader->builder));
}

dio_status dio_read_gltf(model_bytes file, model_files *files, model_builder *builder) {
    static void (*const steps[])(gltf_loader *) = {
        dio_gltf_read_buffers,
        dio_gltf_read_accessors,
        dio_gltf_read_hierarchy,
        dio_gltf_read_images,
        dio_gltf_read_materials,
        dio_gltf_read_lights,
        dio_gltf_read_cameras,
        dio_gltf_read_meshes,
        dio_gltf_read_nodes,
        dio_gltf_read_scenes,
        dio_gltf_read_skins,
        dio_gltf_read_animations,
        complete,
        dio_gltf_list_files,
        dio_gltf_warn_of_unused_flaws,
    };
    builder->invalid = DIO_GLTF_INVALID;
    gltf_loader loader = {.builder = builder, .files = files};
    dio_gltf_read_document(&loader, file);
    for (size_t i = 0; i < DIO_COUNT_OF(steps) && !loader.status; i++) steps[i](&loader);
    dio_status status = dio_gltf_take_failure(&loader);
    json_decref(loader.root);
    return status;
}
