#include "formats/gltf/accessors.h"

#include "formats/gltf/json.h"

#include <string.h>

static const char *const shape_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};

bool dio_gltf_is_unsigned(gltf_component component) {
    return component == COMPONENT_UINT8 || component == COMPONENT_UINT16 || component == COMPONENT_UINT32;
}

static uint32_t size_of(gltf_component component) {
    return component <= COMPONENT_UINT8 ? 1 : component <= COMPONENT_UINT16 ? 2 : component <= COMPONENT_FLOAT ? 4 : 8;
}

static gltf_component read_component(gltf_loader *loader, const json_t *json) {
    dio_json_require(loader, json, "componentType");
    uint64_t type = dio_json_whole(loader, json, "componentType", UINT32_MAX, COMPONENT_FLOAT);
    if (type == COMPONENT_INT32 || type == COMPONENT_DOUBLE) {
        dio_gltf_warn(loader, json, "componentType", "%u is not allowed in glTF; it is read as OpenGL's type",
                      (unsigned)type);
    } else if (type < COMPONENT_INT8 || type > COMPONENT_FLOAT) {
        dio_gltf_reject(loader, json, "componentType", "%u is not one of 5120, 5121, 5122, 5123, 5125, 5126",
                        (unsigned)type);
        return COMPONENT_FLOAT;
    }
    return (gltf_component)type;
}

// Reads `bufferView` and `byteOffset` into an accessor whose count and element size are known.
static void read_location(gltf_loader *loader, const json_t *json, bool may_interleave, gltf_accessor *accessor) {
    static const unsigned char zeros[16 * sizeof(double)];
    const gltf_view *view = dio_gltf_view(loader, json, "bufferView");
    uint64_t offset = dio_json_whole(loader, json, "byteOffset", GLTF_MOST_BYTES, 0);
    accessor->data = zeros;
    if (!view) return;
    size_t stride = may_interleave && view->stride ? view->stride : accessor->element_size;
    uint64_t end = offset + (accessor->count ? (uint64_t)(accessor->count - 1) * stride + accessor->element_size : 0);
    if (stride < accessor->element_size) {
        dio_gltf_reject(loader, view->json, "byteStride",
                        "%zu is less than the %u bytes of an element of accessors[%u]", stride, accessor->element_size,
                        accessor->index);
    } else if (end > view->bytes.size) {
        dio_gltf_reject(loader, json, NULL,
                        "a count of %u from byteOffset %llu needs %llu bytes; bufferViews[%u] has %zu", accessor->count,
                        (unsigned long long)offset, (unsigned long long)end, view->index, view->bytes.size);
    } else {
        accessor->data = view->bytes.data + offset;
        accessor->stride = stride;
    }
}

static void read_accessor(gltf_loader *loader, const json_t *json, gltf_accessor *accessor) {
    static const uint32_t rows[] = {1, 2, 3, 4, 2, 3, 4}, columns[] = {1, 1, 1, 1, 2, 3, 4};
    dio_json_require(loader, json, "type");
    dio_json_require(loader, json, "count");
    gltf_shape shape = dio_json_choice(loader, json, "type", shape_names, SHAPE_SCALAR);
    accessor->json = json;
    accessor->shape = shape;
    accessor->component = read_component(loader, json);
    accessor->count = (uint32_t)dio_json_whole(loader, json, "count", UINT32_MAX - 1, 0);
    accessor->is_normalized = dio_json_bool(loader, json, "normalized", false);
    accessor->width = rows[shape] * columns[shape];
    size_t column_size = rows[shape] * size_of(accessor->component); // a matrix's columns start on 4 bytes
    accessor->element_size =
        (uint32_t)(columns[shape] > 1 ? dio_round_up(column_size, 4) * columns[shape] : column_size);
    read_location(loader, json, true, accessor);
}

void dio_gltf_read_accessors(gltf_loader *loader) {
    const json_t *list = dio_json_array(loader, loader->root, "accessors");
    loader->accessor_count = (uint32_t)json_array_size(list);
    loader->accessors = dio_gltf_borrow(loader, loader->accessor_count, sizeof *loader->accessors);
    for (uint32_t i = 0; i < loader->accessor_count && !loader->status; i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        loader->accessors[i].index = i;
        read_accessor(loader, dio_json_item(loader, list, i), &loader->accessors[i]);
        loader->accessors[i].flaw = dio_gltf_set_aside(attempt);
    }
}

// ---- Using an accessor ----

// One of a sparse accessor's two arrays. Without an `element_size` it is the indices, which state their own type.
static gltf_accessor read_sparse_part(gltf_loader *loader, const json_t *sparse, const char *key, uint32_t count,
                                      uint32_t element_size) {
    dio_json_require(loader, sparse, key);
    gltf_accessor part = {.json = dio_json_object(loader, sparse, key),
                          .count = count,
                          .element_size = element_size,
                          .component = COMPONENT_UINT8};
    if (!part.json) dio_gltf_reject(loader, sparse, key, "must be an object");
    dio_json_require(loader, part.json, "bufferView");
    if (!element_size) {
        part.component = read_component(loader, part.json);
        part.element_size = size_of(part.component);
    }
    read_location(loader, part.json, false, &part);
    return part;
}

static void apply_sparse(gltf_loader *loader, const json_t *sparse, gltf_accessor *accessor) {
    size_t size = accessor->element_size;
    dio_json_require(loader, sparse, "count");
    uint32_t count = (uint32_t)dio_json_whole(loader, sparse, "count", accessor->count, 0);
    gltf_accessor indices = read_sparse_part(loader, sparse, "indices", count, 0);
    gltf_accessor values = read_sparse_part(loader, sparse, "values", count, accessor->element_size);
    unsigned char *dense = dio_gltf_take(loader, &loader->builder->scratch, accessor->count, size);
    if (!dense) return;
    for (size_t i = 0; accessor->stride && i < accessor->count; i++) {
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t index = dio_gltf_index_at(&indices, i);
        if (index >= accessor->count) {
            dio_gltf_reject(loader, indices.json, NULL, "index %u is out of range: the accessor has %u elements", index,
                            accessor->count);
            return;
        }
        memcpy(dense + index * size, values.data + i * size, size);
    }
    accessor->data = dense;
    accessor->stride = size;
}

static void prepare(gltf_loader *loader, gltf_accessor *accessor) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    accessor->is_used = true;
    // This pays for unpacking it and for dio_gltf_floats, so that many accessors over few bytes are refused at once.
    dio_gltf_afford(loader, accessor->json,
                    (double)accessor->count * DIO_MAX(accessor->width * sizeof(float), accessor->element_size));
    const json_t *sparse = dio_json_object(loader, accessor->json, "sparse");
    if (sparse) apply_sparse(loader, sparse, accessor);
    accessor->flaw = dio_gltf_set_aside(attempt);
}

gltf_accessor *dio_gltf_accessor(gltf_loader *loader, const json_t *object, const char *key, unsigned shapes) {
    uint32_t index = dio_json_index(loader, object, key, loader->accessor_count);
    if (index == DIO_NO_INDEX) return NULL;
    gltf_accessor *accessor = &loader->accessors[index];
    if (!accessor->is_used && !accessor->flaw) prepare(loader, accessor);
    if (!dio_gltf_raise(loader, accessor->flaw)) return NULL;
    if (shapes >> accessor->shape & 1) return accessor;
    dio_gltf_reject(loader, object, key, "accessors[%u] has type %s, where %s is needed", index,
                    shape_names[accessor->shape], shape_names[dio_lowest_bit(shapes)]);
    return NULL;
}

// ---- Decoding ----

// The formulas of glTF 2.0, section 3.11.
static inline float read_number(const unsigned char *bytes, gltf_component component, bool is_normalized) {
    float value = 0, most = 1;
    switch (component) {
    case COMPONENT_INT8: value = (int8_t)*bytes, most = INT8_MAX; break;
    case COMPONENT_UINT8: value = *bytes, most = UINT8_MAX; break;
    case COMPONENT_INT16: value = (int16_t)read_uint16(bytes), most = INT16_MAX; break;
    case COMPONENT_UINT16: value = (float)read_uint16(bytes), most = UINT16_MAX; break;
    case COMPONENT_INT32: value = (float)(int32_t)read_uint32(bytes), most = (float)INT32_MAX; break;
    case COMPONENT_UINT32: value = (float)read_uint32(bytes), most = (float)UINT32_MAX; break;
    case COMPONENT_FLOAT: return read_float(bytes);
    case COMPONENT_DOUBLE: return fabs(read_double(bytes)) <= FLT_MAX ? (float)read_double(bytes) : NAN;
    }
    return is_normalized ? DIO_MAX(value / most, -1.0f) : value;
}

uint32_t dio_gltf_index_at(const gltf_accessor *accessor, size_t element) {
    const unsigned char *bytes = accessor->data + element * accessor->stride;
    if (accessor->component <= COMPONENT_UINT8) return *bytes;
    if (accessor->component <= COMPONENT_UINT16) return read_uint16(bytes);
    if (accessor->component <= COMPONENT_UINT32) return read_uint32(bytes);
    double number = accessor->component == COMPONENT_FLOAT ? read_float(bytes) : read_double(bytes);
    return number >= 0 && number < UINT32_MAX && number == floor(number) ? (uint32_t)number : UINT32_MAX;
}

void dio_gltf_gather(const gltf_accessor *accessor, const uint32_t *rows, size_t count, float *out, size_t out_width) {
    const gltf_accessor source = *accessor;
    size_t component_size = size_of(source.component), width = DIO_MIN(source.width, out_width);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *element = source.data + (rows ? rows[i] : i) * source.stride;
        for (size_t k = 0; k < width; k++) {
            out[i * out_width + k] = read_number(element + k * component_size, source.component, source.is_normalized);
        }
    }
}

const float *dio_gltf_floats(gltf_loader *loader, gltf_accessor *accessor, bool as_fractions) {
    if (!accessor || loader->status) return NULL;
    if (accessor->floats) return accessor->floats;
    float *floats =
        dio_gltf_take(loader, &loader->builder->model->arena, accessor->count, accessor->width * sizeof *floats);
    if (!floats) return NULL;
    gltf_accessor source = *accessor;
    source.is_normalized |= as_fractions;
    dio_gltf_gather(&source, NULL, source.count, floats, source.width);
    accessor->is_finite = true;
    for (size_t i = 0; i < (size_t)source.count * source.width; i++) {
        accessor->is_finite &= isfinite(floats[i]) != 0;
        accessor->largest = fmax(accessor->largest, fabsf(floats[i]));
    }
    return accessor->floats = floats;
}

const float *dio_gltf_finite_floats(gltf_loader *loader, gltf_accessor *accessor, bool as_fractions) {
    const float *floats = dio_gltf_floats(loader, accessor, as_fractions);
    if (!floats || accessor->is_finite) return floats;
    dio_gltf_reject(loader, accessor->json, NULL, "holds a number that is not finite");
    return NULL;
}
