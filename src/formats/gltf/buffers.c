#include "formats/gltf/buffers.h"

#include "formats/gltf/json.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"

typedef struct gltf_buffer {
    const json_t *json;
    model_bytes bytes; // NULL until a view needs them, which none does of a compressed view's fallback
    gltf_flaw *flaw;
} gltf_buffer;

// A view's meshopt extension.
typedef struct gltf_packing {
    const json_t *json;
    model_bytes source;
    unsigned char *destination;
    size_t count, stride;
    unsigned mode, filter;
    bool is_damaged;
} gltf_packing;

// The bytes that are there count, and not the buffer's byteLength, which exporters get wrong.
static void load_buffer(gltf_loader *loader, uint32_t index) {
    gltf_buffer *buffer = &loader->buffers[index];
    gltf_attempt attempt = dio_gltf_attempt(loader);
    buffer->json = dio_json_item(loader, json_object_get(loader->root, "buffers"), index);
    const char *uri = dio_json_string(loader, buffer->json, "uri", NULL);
    model_bytes bytes = index == 0 ? loader->binary_chunk : (model_bytes){0};
    if (uri) dio_gltf_check_at(loader, dio_gltf_fetch(loader, uri, false, &bytes), buffer->json, "uri");
    if (!bytes.data)
        dio_gltf_reject(loader, buffer->json, "uri", "is missing, and no binary chunk of a GLB holds the buffer");
    if (!loader->status) buffer->bytes = bytes;
    buffer->flaw = dio_gltf_set_aside(attempt);
}

static void reject_range(gltf_loader *loader, const json_t *json, uint32_t index, uint64_t offset, uint64_t length) {
    const gltf_buffer *buffer = &loader->buffers[index];
    double stated = json_number_value(json_object_get(buffer->json, "byteLength"));
    const char *uri = json_string_value(json_object_get(buffer->json, "uri"));
    if (stated >= (double)(offset + length)) {
        dio_gltf_reject(loader, buffer->json, "byteLength", "is %.16g, but %.300s is truncated: it has %zu bytes",
                        stated, uri && !dio_gltf_is_data_uri(uri) ? uri : "the data", buffer->bytes.size);
    }
    dio_gltf_reject(loader, json, NULL, "byteOffset %llu and byteLength %llu run past the %zu bytes of buffers[%u]",
                    (unsigned long long)offset, (unsigned long long)length, buffer->bytes.size, index);
}

// The bytes that `buffer`, `byteOffset` and `byteLength` name.
static model_bytes read_range(gltf_loader *loader, const json_t *json) {
    dio_json_require(loader, json, "buffer");
    dio_json_require(loader, json, "byteLength");
    uint32_t index = dio_json_index(loader, json, "buffer", loader->buffer_count);
    uint64_t offset = dio_json_whole(loader, json, "byteOffset", GLTF_MOST_BYTES, 0);
    uint64_t length = dio_json_whole(loader, json, "byteLength", GLTF_MOST_BYTES, 0);
    if (loader->status) return (model_bytes){0};
    gltf_buffer *buffer = &loader->buffers[index];
    if (!buffer->bytes.data && !buffer->flaw) load_buffer(loader, index);
    if (dio_gltf_raise(loader, buffer->flaw) && offset + length > buffer->bytes.size) {
        reject_range(loader, json, index, offset, length);
    }
    if (loader->status || !buffer->bytes.data) return (model_bytes){0};
    return (model_bytes){buffer->bytes.data + offset, (size_t)length};
}

// The decoder asserts these rules of the extension instead of checking them.
static const char *broken_rule(const gltf_packing *packing) {
    size_t stride = packing->stride;
    if (packing->mode != MODE_ATTRIBUTES) {
        if (stride != 2 && stride != 4) return "indices need a byteStride of 2 or 4";
        if (packing->mode == MODE_TRIANGLES && packing->count % 3) return "triangles need a count divisible by 3";
        return packing->filter ? "indices take no filter" : NULL;
    }
    if (stride == 0 || stride % 4) return "attributes need a byteStride divisible by 4";
    if (packing->filter == FILTER_QUATERNION && stride != 8) return "the filter needs a byteStride of 8";
    bool has_four_components = packing->filter == FILTER_OCTAHEDRAL || packing->filter == FILTER_COLOR;
    return has_four_components && stride > 8 ? "the filter needs a byteStride of 4 or 8" : NULL;
}

static void read_packing(gltf_loader *loader, const json_t *json, gltf_view *view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    gltf_packing *packing = view->packing = dio_gltf_borrow(loader, 1, sizeof *packing);
    if (!packing) return;
    dio_json_require(loader, json, "count");
    dio_json_require(loader, json, "mode");
    packing->json = json;
    packing->source = read_range(loader, json);
    packing->count = (size_t)dio_json_whole(loader, json, "count", UINT32_MAX, 0);
    packing->stride = (size_t)dio_json_whole(loader, json, "byteStride", 256, 0);
    packing->mode = dio_json_choice(loader, json, "mode", modes, MODE_ATTRIBUTES);
    packing->filter = dio_json_choice(loader, json, "filter", filters, FILTER_NONE);
    const char *rule = broken_rule(packing);
    if (rule) dio_gltf_reject(loader, json, NULL, "%s", rule);
    dio_gltf_afford(loader, json, (double)packing->count * (double)packing->stride);
    view->bytes.size = packing->count * packing->stride;
}

static void read_view(gltf_loader *loader, const json_t *list, uint32_t index) {
    gltf_view *view = &loader->views[index];
    gltf_attempt attempt = dio_gltf_attempt(loader);
    view->index = index;
    view->json = dio_json_item(loader, list, index);
    view->stride = (uint32_t)dio_json_whole(loader, view->json, "byteStride", UINT16_MAX, 0);
    const json_t *packing = dio_json_extension(loader, view->json, "KHR_meshopt_compression");
    if (!packing) packing = dio_json_extension(loader, view->json, "EXT_meshopt_compression");
    if (packing) read_packing(loader, packing, view);
    if (!packing) view->bytes = read_range(loader, view->json);
    view->flaw = dio_gltf_set_aside(attempt);
}

static dio_status decompress_view(void *context, size_t index) {
    const gltf_view *view = &((const gltf_loader *)context)->views[index];
    gltf_packing *packing = view->flaw ? NULL : view->packing;
    if (!packing) return DIO_OK;
    packing->is_damaged = !dio_meshopt_decode(packing->source.data, packing->source.size, packing->mode,
                                              packing->filter, packing->count, packing->stride, packing->destination);
    return DIO_OK;
}

static void decompress_views(gltf_loader *loader) {
    bool any = false;
    for (size_t i = 0; i < loader->view_count; i++) {
        gltf_view *view = &loader->views[i];
        if (!view->packing || view->flaw) continue;
        view->bytes.data = view->packing->destination =
            dio_gltf_take(loader, &loader->builder->scratch, view->bytes.size, 1);
        any = true;
    }
    if (any && !loader->status)
        dio_gltf_check(loader, dio_builder_run_jobs(loader->view_count, decompress_view, loader));
    for (size_t i = 0; i < loader->view_count; i++) {
        const gltf_packing *packing = loader->views[i].packing;
        if (!packing || !packing->is_damaged) continue;
        gltf_attempt attempt = dio_gltf_attempt(loader);
        dio_gltf_reject(loader, packing->json, NULL, "the compressed data is damaged, or does not hold %zu elements",
                        packing->count);
        loader->views[i].flaw = dio_gltf_set_aside(attempt);
    }
}

void dio_gltf_read_buffers(gltf_loader *loader) {
    const json_t *views = dio_json_array(loader, loader->root, "bufferViews");
    loader->buffer_count = (uint32_t)json_array_size(dio_json_array(loader, loader->root, "buffers"));
    loader->view_count = (uint32_t)json_array_size(views);
    loader->buffers = dio_gltf_borrow(loader, loader->buffer_count, sizeof *loader->buffers);
    loader->views = dio_gltf_borrow(loader, loader->view_count, sizeof *loader->views);
    for (uint32_t i = 0; i < loader->view_count && !loader->status; i++) read_view(loader, views, i);
    if (!loader->status) decompress_views(loader);
}

const gltf_view *dio_gltf_view(gltf_loader *loader, const json_t *object, const char *key) {
    uint32_t index = dio_json_index(loader, object, key, loader->view_count);
    return index != DIO_NO_INDEX && dio_gltf_raise(loader, loader->views[index].flaw) ? &loader->views[index] : NULL;
}

const gltf_view *dio_gltf_plain_view(gltf_loader *loader, const json_t *object, const char *key) {
    const gltf_view *view = dio_gltf_view(loader, object, key);
    if (view && view->packing) dio_gltf_reject(loader, object, key, "must not name a view that meshopt compresses");
    return loader->status ? NULL : view;
}
