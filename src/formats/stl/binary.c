// Binary STL: 80 bytes of any text and a count, then for each triangle a normal, three corners and two spare bytes.
#include "base/welder.h"
#include "formats/parts/materials.h"
#include "formats/stl/solids.h"

#include <diorama/color.h>

enum { COUNT_OFFSET = 80, HEADER_SIZE = 84, TRIANGLE_SIZE = 50, VECTOR_SIZE = 12, TRIANGLES_TO_JUDGE = 8 };

static dio_vec3 read_vector(const unsigned char *bytes) {
    return (dio_vec3){read_float(bytes), read_float(bytes + 4), read_float(bytes + 8)};
}

static uint64_t size_for(uint64_t triangle_count) {
    return HEADER_SIZE + triangle_count * TRIANGLE_SIZE;
}

bool dio_stl_has_binary_size(model_bytes file) {
    return file.size >= HEADER_SIZE && file.size == size_for(read_uint32(file.data + COUNT_OFFSET));
}

static double length_at(const unsigned char *bytes) {
    return dio_dlength(dio_widen3(read_vector(bytes)));
}

// Its normal has length 0 or 1, and its corners are of a size that a model might have. Text and compressed data, read
// as floats, almost never pass.
static bool is_plausible(const unsigned char *triangle) {
    double normal = length_at(triangle), size = 0;
    for (size_t corner = 1; corner <= 3; corner++) size += length_at(triangle + corner * VECTOR_SIZE);
    return (normal == 0 || fabs(normal - 1) < 0.01) && size > 1e-12 && size < 1e12;
}

// The form has no signature. This lets a file that is cut short, or has bytes after its end, still be known as STL.
bool dio_stl_looks_binary(model_bytes file) {
    size_t judged = 0, plausible = 0;
    for (; judged < TRIANGLES_TO_JUDGE && size_for(judged + 1) <= file.size; judged++) {
        plausible += is_plausible(file.data + size_for(judged));
    }
    return plausible > judged / 2;
}

typedef struct triangles {
    const unsigned char *bytes;
    size_t count;
    dio_rgba color;  // of those that have none of their own
    bool is_magics;  // the header has a colour
    bool has_colors; // some have their own, and not all the same
} triangles;

// ---- Colours ----

// Two conventions put 5 bits of each of red, green and blue into a triangle's spare bytes. VisCAM and SolidView have
// blue lowest, and set the top bit. Materialise Magics has red lowest, clears the top bit, and says "COLOR=" in the
// header. Zero is what programs write that know neither.
static dio_rgba color_of(const triangles *from, uint32_t bits) {
    if (!bits || (bits >> 15) == from->is_magics) return from->color;
    float low = (float)(bits & 31) / 31, middle = (float)(bits >> 5 & 31) / 31, high = (float)(bits >> 10 & 31) / 31;
    dio_rgb color = from->is_magics ? dio_srgb(low, middle, high) : dio_srgb(high, middle, low);
    return (dio_rgba){color.r, color.g, color.b, 1};
}

static uint32_t spare_bits(const triangles *from, size_t triangle) {
    return read_uint16(from->bytes + (triangle + 1) * TRIANGLE_SIZE - 2);
}

static dio_status add_material(model_bytes file, model_builder *builder, triangles *all) {
    static const char keyword[] = "COLOR=";
    model_material material = dio_matte_material();
    all->color = material.drawn.base_color;
    for (const unsigned char *at = file.data; at + strlen(keyword) + 4 <= file.data + COUNT_OFFSET; at++) {
        if (memcmp(at, keyword, strlen(keyword)) != 0) continue;
        const unsigned char *rgb = at + strlen(keyword);
        dio_rgb color = dio_srgb_hex((uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2]);
        all->color = (dio_rgba){color.r, color.g, color.b, 1};
        all->is_magics = true;
    }
    bool varies = false, has_own = false;
    for (size_t i = 0; i < all->count; i++) {
        uint32_t bits = spare_bits(all, i);
        varies |= bits != spare_bits(all, 0);
        has_own |= bits && (bits >> 15) != all->is_magics;
    }
    all->has_colors = varies && has_own;
    material.drawn.base_color =
        all->has_colors ? (dio_rgba){1, 1, 1, 1} : color_of(all, all->count ? spare_bits(all, 0) : 0);
    return dio_builder_add_material(builder, NULL, &material);
}

static dio_status read_colors(const triangles *from, model_vertices *out) {
    dio_rgba *colors = dio_arena_allocate(&out->arena, from->count, 3 * sizeof *colors);
    if (!colors) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < from->count; i++)
        colors[i * 3] = colors[i * 3 + 1] = colors[i * 3 + 2] = color_of(from, spare_bits(from, i));
    out->data.colors = colors;
    return DIO_OK;
}

// ---- Triangles ----

static void read_corners(const triangles *from, size_t first, size_t count, dio_vec3 *out) {
    for (const unsigned char *at = from->bytes + first * TRIANGLE_SIZE; count; count--, at += TRIANGLE_SIZE) {
        for (size_t corner = 1; corner <= 3; corner++) *out++ = read_vector(at + corner * VECTOR_SIZE);
    }
}

// A file repeats each vertex about six times. Welding it as it is read spares two copies of all that.
static dio_status weld_corners(const triangles *from, dio_welder *welder, model_vertices *out) {
    enum { AT_ONCE = 256 };
    dio_vec3 corners[3 * AT_ONCE];
    uint32_t *indices = dio_arena_allocate(&out->arena, from->count, 3 * sizeof *indices);
    if (!indices) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_welder_reserve(welder, from->count / 2 + from->count / 64));
    for (size_t first = 0; first < from->count; first += AT_ONCE) {
        size_t count = DIO_MIN(from->count - first, AT_ONCE);
        read_corners(from, first, count, corners);
        DIO_TRY(dio_weld(welder, corners, 3 * count, indices + 3 * first));
    }
    dio_vec3 *positions = dio_arena_allocate(&out->arena, welder->points.count, sizeof *positions);
    if (!positions) return DIO_OUT_OF_MEMORY;
    out->data.positions = memcpy(positions, welder->points.items, welder->points.count * sizeof *positions);
    out->data.vertex_count = (uint32_t)welder->points.count;
    out->data.indices = indices, out->data.index_count = (uint32_t)from->count * 3;
    return DIO_OK;
}

static dio_status read_triangles(void *context, model_vertices *out) {
    const triangles *from = context;
    out->file_vertex_count = out->data.vertex_count = (uint32_t)from->count * 3;
    if (!from->has_colors) {
        dio_welder welder = {0};
        dio_status status = weld_corners(from, &welder, out);
        dio_welder_free(&welder);
        return status;
    }
    dio_vec3 *positions = dio_arena_allocate(&out->arena, from->count, 3 * sizeof *positions);
    if (!positions) return DIO_OUT_OF_MEMORY;
    read_corners(from, 0, from->count, positions);
    out->data.positions = positions;
    return read_colors(from, out);
}

static dio_status count_triangles(model_bytes file, model_builder *builder, size_t *out) {
    uint32_t stated = read_uint32(file.data + COUNT_OFFSET);
    size_t room = (file.size - HEADER_SIZE) / TRIANGLE_SIZE;
    if (stated > room) {
        return dio_fail(DIO_MODEL_INVALID, "",
                        "the STL is truncated: its header says %u triangles, and it has room for %zu", stated, room);
    }
    *out = stated ? stated : room; // a program that writes to a pipe cannot go back to fill in the count
    if (stated == room) return DIO_OK;
    if (!stated) return dio_builder_warn(builder, "", "the header says 0 triangles; all %zu are read", room);
    return dio_builder_warn(builder, "", "%zu bytes after the header's %u triangles are ignored",
                            file.size - (size_t)size_for(stated), stated);
}

dio_status dio_stl_read_binary(model_bytes file, model_builder *builder) {
    triangles all = {.bytes = file.data + HEADER_SIZE};
    DIO_TRY(count_triangles(file, builder, &all.count));
    DIO_TRY(add_material(file, builder, &all));
    DIO_TRY(dio_stl_add_solid(builder, NULL, all.count, all.has_colors, read_triangles, &all));
    return dio_builder_complete(builder);
}
