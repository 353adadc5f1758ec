#include "studio/winding.h"

#include "base/error.h"
#include "base/memory.h"
#include "studio/pieces.h"

static const double least_contradicted = 0.9; // of a mesh's area
static const double least_volume = 1e-4;      // over the area to the power 3/2; a cube's is 0.068, and a card's 0

static bool has_triangles(const dio_mesh_data *mesh) {
    return mesh->topology == DIO_TRIANGLE_LIST || mesh->topology == DIO_TRIANGLE_STRIP;
}

// Counter-clockwise from the front. Every other triangle of a strip is stored the other way round.
static void corners_of(const dio_mesh_data *mesh, uint32_t triangle, uint32_t out[3]) {
    dio_piece_corners(mesh, triangle, out);
    if (mesh->topology != DIO_TRIANGLE_STRIP || triangle % 2 == 0) return;
    uint32_t first = out[0];
    out[0] = out[1];
    out[1] = first;
}

typedef struct tally {
    double area, contradicted_area;
    double volume; // signed, by the divergence theorem
} tally;

static tally tally_triangles(const dio_mesh_data *mesh, dio_bounds box, uint32_t step) {
    const dio_dvec3 center = dio_dscale(dio_dadd(dio_widen3(box.min), dio_widen3(box.max)), 0.5);
    tally sum = {0};
    for (uint64_t i = 0, count = dio_piece_count(mesh); i < count; i += step) {
        uint32_t corners[3] = {0};
        dio_dvec3 p[3], normal = {0};
        corners_of(mesh, (uint32_t)i, corners);
        for (int c = 0; c < 3; c++) {
            p[c] = dio_dsub(dio_widen3(mesh->positions[corners[c]]), center);
            normal = dio_dadd(normal, dio_widen3(mesh->normals[corners[c]]));
        }
        dio_dvec3 face = dio_dcross(dio_dsub(p[1], p[0]), dio_dsub(p[2], p[0]));
        double area = dio_dlength(face) / 2;
        sum.area += area * step;
        sum.contradicted_area += dio_ddot(face, normal) < 0 ? area * step : 0;
        sum.volume += dio_ddot(p[0], face) / 6 * step;
    }
    return sum;
}

dio_status dio_is_inside_out(const dio_stage_content *content, bool *out) {
    enum { SAMPLED_TRIANGLES = 4096 };
    double area = 0, volume = 0;
    *out = false;
    for (size_t i = 0; i < content->surface_count; i++) {
        dio_mesh handle = dio_stage_surface_at(content, i).mesh;
        dio_mesh_data mesh = dio_mesh_data_defaults();
        dio_bounds box;
        DIO_TRY(dio_mesh_get_data(handle, &mesh));
        DIO_TRY(dio_mesh_get_bounds(handle, &box));
        if (!has_triangles(&mesh)) continue;
        if (!mesh.normals) return DIO_OK;
        tally sum = tally_triangles(&mesh, box, (dio_piece_count(&mesh) / SAMPLED_TRIANGLES) | 1);
        if (sum.contradicted_area < least_contradicted * sum.area) return DIO_OK;
        area += sum.area;
        volume += sum.volume;
    }
    *out = volume < -least_volume * pow(area, 1.5);
    return DIO_OK;
}

dio_status dio_reverse_winding(dio_mesh mesh, dio_mesh *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(dio_mesh_get_data(mesh, &data));
    if (!has_triangles(&data)) return dio_mesh_create(&data, out);
    uint32_t count = dio_piece_count(&data);
    if (count > UINT32_MAX / 3) return dio_fail(DIO_LIMIT, "mesh", "has too many triangles to turn round");
    uint32_t *indices = dio_allocate_raw(count, 3 * sizeof *indices);
    if (!indices) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corners[3] = {0};
        corners_of(&data, i, corners);
        for (uint32_t c = 0; c < 3; c++) indices[3 * i + c] = corners[2 - c];
    }
    data.topology = DIO_TRIANGLE_LIST;
    data.indices = indices;
    data.index_count = 3 * count;
    data.levels = NULL;
    data.level_count = 0;
    dio_status status = dio_mesh_create(&data, out);
    dio_free(indices);
    return status;
}
