// Images. The builder fetches those that are used.
#include "formats/gltf/buffers.h"
#include "formats/gltf/json.h"
#include "formats/gltf/uri.h"

static dio_status fetch_image(void *context, uint32_t image, model_bytes *out) {
    gltf_loader *loader = context;
    const json_t *json = dio_json_entry_at(loader, DIO_MODEL_IMAGES, image);
    const gltf_view *view = dio_gltf_plain_view(loader, json, "bufferView");
    const char *uri = dio_json_string(loader, json, "uri", "");
    if (loader->status) return dio_gltf_take_cause(loader);
    if (!view) return dio_gltf_fetch(loader, uri, true, out);
    *out = view->bytes;
    return DIO_OK;
}

void dio_gltf_read_images(gltf_loader *loader) {
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_IMAGES) && !loader->status; i++) {
        const char *uri = json_string_value(json_object_get(json_of(loader, DIO_MODEL_IMAGES, i), "uri"));
        const char *name = name_of(loader, DIO_MODEL_IMAGES, i);
        image_source source = {fetch_image, loader, uri && !dio_gltf_is_data_uri(uri) ? uri : NULL};
        dio_gltf_check(loader,
                       dio_builder_add_image(loader->builder, name && *name ? name : source.file_name, &source));
    }
}
