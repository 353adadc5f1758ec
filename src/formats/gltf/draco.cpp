#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct dio_draco {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh; // the same object, unless the stream has no triangles
};

namespace {

draco::DecoderBuffer open(const void *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    return buffer;
}

// Draco Bitstream Specification 2.2: the header, any metadata, then the connectivity's counts.
bool peek(draco::DecoderBuffer buffer, dio_draco_size *out) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return false;
    if (header.version_major != 2 || header.version_minor < 2) return false;
    draco::GeometryMetadata metadata;
    bool has_metadata = header.flags & METADATA_FLAG_MASK;
    if (has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) return false;
    *out = {};
    if (header.encoder_type == draco::POINT_CLOUD) return buffer.Decode(&out->points);
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        return draco::DecodeVarint(&out->triangles, &buffer) && draco::DecodeVarint(&out->points, &buffer);
    }
    uint8_t traversal = 0;
    return buffer.Decode(&traversal) && draco::DecodeVarint(&out->points, &buffer) &&
           draco::DecodeVarint(&out->triangles, &buffer);
}

dio_draco *decode(draco::DecoderBuffer buffer, dio_draco_size *out_size) {
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    auto points = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!type.ok() || !points.ok()) return nullptr;
    auto *decoded = new dio_draco{std::move(points).value(), nullptr};
    if (type.value() == draco::TRIANGULAR_MESH) decoded->mesh = static_cast<draco::Mesh *>(decoded->points.get());
    *out_size = {decoded->points->num_points(), decoded->mesh ? decoded->mesh->num_faces() : 0};
    return decoded;
}

template <typename T> bool read(const draco::PointAttribute &attribute, uint32_t count, uint32_t width, void *out) {
    if (!attribute.buffer() || (!attribute.is_mapping_identity() && attribute.indices_map_size() < count)) return false;
    for (uint32_t point = 0; point < count; point++) {
        draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        T *element = static_cast<T *>(out) + size_t{point} * width;
        if (value.value() >= attribute.size()) return false;
        if (!attribute.ConvertValue<T>(value, static_cast<int8_t>(width), element)) return false;
    }
    return true;
}

} // namespace

bool dio_draco_peek(const void *bytes, size_t size, dio_draco_size *out) {
    try {
        return peek(open(bytes, size), out);
    } catch (...) {
        return false;
    }
}

dio_draco *dio_draco_decode(const void *bytes, size_t size, dio_draco_size *out_size) {
    try {
        return decode(open(bytes, size), out_size);
    } catch (...) {
        return nullptr;
    }
}

void dio_draco_free(dio_draco *decoded) {
    delete decoded;
}

void dio_draco_read_indices(const dio_draco *decoded, uint32_t *out) {
    for (uint32_t face = 0; decoded->mesh && face < decoded->mesh->num_faces(); face++) {
        for (draco::PointIndex point : decoded->mesh->face(draco::FaceIndex(face))) *out++ = point.value();
    }
}

bool dio_draco_read_attribute(const dio_draco *decoded, uint32_t unique_id, int component_type, uint32_t width,
                              void *out) {
    const draco::PointAttribute *attribute = decoded->points->GetAttributeByUniqueId(unique_id);
    if (!attribute) return false;
    uint32_t count = decoded->points->num_points();
    switch (component_type) {
    case 5120: return read<int8_t>(*attribute, count, width, out);
    case 5121: return read<uint8_t>(*attribute, count, width, out);
    case 5122: return read<int16_t>(*attribute, count, width, out);
    case 5123: return read<uint16_t>(*attribute, count, width, out);
    case 5124: return read<int32_t>(*attribute, count, width, out);
    case 5125: return read<uint32_t>(*attribute, count, width, out);
    case 5126: return read<float>(*attribute, count, width, out);
    default: return false;
    }
}
