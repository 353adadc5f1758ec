#include "formats/samples.h"

#include "base/memory.h"
#include "base/precise.h"

#include <diorama/platform.h>

#include <zlib.h>

dio_status load_text(const char *text, dio_model *out) {
    return dio_model_load_memory(text, strlen(text), NULL, out);
}

staged stage_text(const char *text) {
    dio_model model = {0};
    assert_ok(load_text(text, &model));
    return stage_model(model);
}

static const char *make_way(const char *name) {
    char *folder = dio_duplicate_string(scratch_path(name));
    *strrchr(folder, '/') = '\0';
    assert_ok(dio_create_folder(folder));
    dio_free(folder);
    return scratch_path(name);
}

const char *write_text(const char *name, const char *text) {
    const char *path = make_way(name);
    assert_ok(dio_write_file(path, text, strlen(text)));
    return path;
}

const char *write_png(const char *name, uint32_t width, const uint8_t (*pixels)[4]) {
    const char *path = make_way(name);
    assert_ok(dio_pixels_save(&(dio_pixels){width, 1, DIO_PIXEL_UINT8, pixels}, path, NULL));
    return path;
}

// ---- Archives ----

static void put(dio_text *to, size_t value, size_t size) {
    for (size_t i = 0; i < size; i++) dio_text_append(to, &(uint8_t){(uint8_t)((uint64_t)value >> 8 * i)}, 1);
}

// What an entry's own header and its record in the directory both have.
static void put_facts(dio_text *to, const char *name, const char *text, size_t packed_size) {
    put(to, 20, 4), put(to, 8, 6);
    put(to, crc32(0, (const Bytef *)text, (uInt)strlen(text)), 4), put(to, packed_size, 4), put(to, strlen(text), 4);
    put(to, strlen(name), 4);
}

dio_text pack_zip(const char *const *entries) {
    dio_text file = {0}, directory = {0};
    size_t count = 0;
    for (; *entries; entries += 2, count++) {
        Bytef packed[4096]; // zlib's stream has 2 bytes before the deflated ones, and 4 after
        uLongf size = sizeof packed;
        assert_int_equal(compress(packed, &size, (const Bytef *)entries[1], (uLong)strlen(entries[1])), Z_OK);
        dio_text_append(&directory, "PK\1\2\24", 6);
        put_facts(&directory, entries[0], entries[1], size - 6);
        put(&directory, 0, 6), put(&directory, 0, 4), put(&directory, file.length, 4);
        dio_text_append(&directory, entries[0], strlen(entries[0]));
        dio_text_append(&file, "PK\3\4", 4);
        put_facts(&file, entries[0], entries[1], size - 6);
        dio_text_append(&file, entries[0], strlen(entries[0]));
        dio_text_append(&file, packed + 2, size - 6);
    }
    size_t start = file.length;
    dio_text_append(&file, directory.chars, directory.length);
    dio_text_append(&file, "PK\5\6\0\0\0", 8);
    put(&file, count, 2), put(&file, count, 2), put(&file, directory.length, 4), put(&file, start, 6);
    dio_free(directory.chars);
    return file;
}

// ---- Shapes ----

typedef DIO_ARRAY(dio_dvec3) point_list;

// Each vertex once, or else each corner of each triangle.
static point_list points_of(const staged *scene, double scale, bool takes_corners) {
    point_list points = {0};
    for (const dio_surface *surface = scene->content.surfaces;
         surface < scene->content.surfaces + scene->content.surface_count; surface++) {
        dio_mesh_data mesh = mesh_of(surface);
        for (size_t instance = 0; instance < dio_instances_count(surface->instances); instance++) {
            for (size_t i = 0; i < (takes_corners ? mesh.index_count : mesh.vertex_count); i++)
                assert_ok(dio_array_push(
                    &points,
                    dio_dscale(vertex_in_world(surface, instance, takes_corners ? mesh.indices[i] : i), scale)));
        }
    }
    return points;
}

// Neighbours in one list are mostly neighbours in the other, so each search starts where the last one ended.
static void assert_all_near(point_list from, point_list to, double tolerance) {
    for (size_t i = 0, at = 0; i < from.count; i++) {
        size_t tried = 0;
        for (; tried < to.count && dio_dlength(dio_dsub(from.items[i], to.items[at])) > tolerance; tried++)
            at = (at + 1) % to.count;
        if (tried == to.count)
            fail_msg("nothing is near (%g, %g, %g)", from.items[i].x, from.items[i].y, from.items[i].z);
    }
}

void assert_same_shape(const staged *a, const staged *b, double scale, double tolerance) {
    point_list first = points_of(a, 1, false), second = points_of(b, scale, false);
    assert_true(first.count > 0);
    assert_int_equal(a->content.triangle_count, b->content.triangle_count);
    assert_all_near(first, second, tolerance);
    assert_all_near(second, first, tolerance);
    dio_free(first.items);
    dio_free(second.items);
}

void assert_box(const staged *scene, dio_dvec3 low, dio_dvec3 high, double tolerance) {
    dio_dvec3 center;
    dio_bounds box;
    assert_ok(dio_stage_get_bounds(scene->stage, 0, &center, &box));
    assert_point(dio_dadd(center, dio_widen3(box.min)), low.x, low.y, low.z, tolerance);
    assert_point(dio_dadd(center, dio_widen3(box.max)), high.x, high.y, high.z, tolerance);
}

double area_of(const staged *scene) {
    point_list corners = points_of(scene, 1, true);
    double area = 0;
    for (const dio_dvec3 *at = corners.items; at < corners.items + corners.count; at += 3)
        area += dio_dlength(dio_dcross(dio_dsub(at[1], at[0]), dio_dsub(at[2], at[0]))) / 2;
    dio_free(corners.items);
    return area;
}

const uint8_t *texel_of_map(const dio_material *material, dio_map_slot slot, size_t x) {
    dio_pixels pixels;
    assert_ok(dio_image_get_pixels(material->maps[slot].image, &pixels));
    assert_true(x < pixels.width);
    return (const uint8_t *)pixels.data + 4 * x;
}
