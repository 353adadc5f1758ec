// Models and pictures: loading them, what they hold, and changing a model's materials.
#include "exports.h"

#include <stdlib.h>

// A copy of a file that the page has fetched, to be freed; NULL if there is none.
void *page_js_read(const char *path, size_t *out_size);

// `user` points to the copy that was made last.
static bool read_file(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    void **copy = user;
    free(*copy);
    *out_bytes = *copy = page_js_read(path, out_size);
    return *copy != NULL;
}

EXPORT(dio_status, page_load_image, const char *path) {
    dio_image image = {0};
    size_t size = 0;
    void *bytes = page_js_read(path, &size);
    dio_status status = dio_image_decode(bytes, size, NULL, &image);
    free(bytes);
    page.made = image.id;
    return status;
}

EXPORT(void, page_destroy_image, dio_image image) {
    dio_image_destroy(image);
}

EXPORT(dio_status, page_load_model, const char *path, const char *root, uint32_t max_texture_size) {
    dio_model model = {0};
    dio_model_options options = dio_model_defaults();
    void *copy = NULL;
    options.root = root;
    options.read = read_file;
    options.user = (void *)&copy;
    options.max_texture_size = max_texture_size;
    dio_status status = dio_model_load(path, &options, &model);
    free(copy);
    page.made = model.id;
    return status;
}

EXPORT(void, page_destroy_model, dio_model model) {
    dio_model_destroy(model);
}

// ---- What a model holds ----

EXPORT(uint32_t, page_count, dio_model model, dio_model_list list) {
    return dio_model_count(model, list);
}

EXPORT(const char *, page_name, dio_model model, dio_model_list list, uint32_t index) {
    return dio_model_name(model, list, index);
}

EXPORT(dio_status, page_get_node, dio_model model, uint32_t index) {
    dio_model_node node = dio_model_node_defaults();
    TRY(dio_model_get_node(model, index, &node));
    SET_RESULTS((int32_t)node.parent, (int32_t)node.mesh, (int32_t)node.camera, (int32_t)node.light);
    return DIO_OK;
}

// ---- Materials. One is opened, read or changed, and then given to a viewer. ----

static dio_material opened;

EXPORT(dio_status, page_open_material, dio_model model, uint32_t index) {
    opened = dio_material_defaults();
    return dio_model_get_material(model, index, &opened);
}

// The numbers of a factor, in the order of materials.js.
EXPORT(void *, page_factor, uint32_t index) {
    void *const factors[] = {
        &opened.base_color,   &opened.metallic,          &opened.roughness,
        &opened.emissive,     &opened.emissive_strength, &opened.normal_scale,
        &opened.alpha_cutoff, &opened.clearcoat,         &opened.clearcoat_roughness,
        &opened.sheen_color,  &opened.sheen_roughness,   &opened.transmission,
        &opened.ior,          &opened.specular,          &opened.iridescence,
    };
    return factors[index];
}

EXPORT(dio_alpha_mode, page_alpha_mode, void) {
    return dio_material_alpha_mode(&opened);
}

EXPORT(void, page_set_alpha_mode, dio_alpha_mode mode) {
    opened.alpha_mode = mode;
}

EXPORT(bool, page_has_map, dio_map_slot slot) {
    return opened.maps[slot].image.id != 0;
}

EXPORT(void, page_set_map, dio_map_slot slot, dio_image image) {
    opened.maps[slot].image = image;
}

EXPORT(dio_status, page_set_material, dio_viewer viewer, uint32_t index, bool is_changed) {
    return dio_viewer_set_material(viewer, index, is_changed ? &opened : NULL);
}
