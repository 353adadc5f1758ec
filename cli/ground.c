#include "ground.h"

#include "failure.h"

#include <stdlib.h>

enum { RINGS = 32, SPOKES = 96, VERTEX_COUNT = (RINGS + 1) * SPOKES };
static const double size_to_model = 2, gap_to_model = 1e-3, fade_from = 0.35; // the last is of the disk's radius
static const double faded_at_border = 0.97; // short of the border, which passes between vertices

typedef struct disk_arrays {
    dio_vec3 positions[VERTEX_COUNT], normals[VERTEX_COUNT];
    dio_rgba colors[VERTEX_COUNT];
    uint32_t indices[RINGS * SPOKES * 6];
} disk_arrays;

// 1 up to `start`, and 0 from `end` on.
static double fade(double x, double start, double end) {
    double t = fmin(fmax((x - start) / (end - start), 0), 1);
    return 1 - t * t * (3 - 2 * t);
}

static double fade_at_border(const ground *floor, const ground_border *border, dio_vec3 on_disk) {
    if (!border) return 1;
    const float *m = floor->transform.m;
    dio_dvec3 point = plus(floor->center, (dio_dvec3){m[0], m[1], m[2]}, on_disk.x);
    point = plus(point, (dio_dvec3){m[8], m[9], m[10]}, on_disk.z);
    return fade(viewpoint_offset(border->view, border->aspect, point), FILL_ON_GROUND, faded_at_border);
}

static bool make_disk(ground *floor, const ground_border *border) {
    disk_arrays *disk = must(malloc(sizeof *disk));
    uint32_t *index = disk->indices;
    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        uint32_t ring = i / SPOKES, next = ring * SPOKES + (i + 1) % SPOKES;
        double radius = (double)ring / RINGS, angle = 2 * M_PI * (i % SPOKES) / SPOKES;
        disk->positions[i] = narrow((dio_dvec3){radius * sin(angle), 0, radius * cos(angle)});
        disk->normals[i] = (dio_vec3){0, 1, 0};
        double alpha = fade(radius, fade_from, 1) * fade_at_border(floor, border, disk->positions[i]);
        disk->colors[i] = (dio_rgba){1, 1, 1, (float)alpha};
        const uint32_t quad[] = {i, i + SPOKES, next + SPOKES, i, next + SPOKES, next};
        for (size_t corner = 0; corner < 6 && ring < RINGS; corner++) *index++ = quad[corner];
    }
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = VERTEX_COUNT;
    data.index_count = COUNT_OF(disk->indices);
    data.indices = disk->indices;
    data.positions = disk->positions;
    data.normals = disk->normals;
    data.colors = disk->colors;
    bool made = ok(dio_mesh_create(&data, &floor->mesh));
    free(disk);
    return made;
}

bool ground_lay(ground *floor, dio_dvec3 up, double level, const ground_border *border, sphere *reach) {
    basis axes = orbit_axes(up, 0, 0);
    double radius = size_to_model * reach->radius;
    double drop = level - gap_to_model * reach->radius - dot(reach->center, axes.up);
    dio_vec3 x = narrow(times(axes.right, radius)), y = narrow(times(axes.up, radius));
    dio_vec3 z = narrow(times(axes.forward, -radius));
    floor->transform = (dio_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    floor->center = plus(reach->center, axes.up, drop);
    reach->radius = hypot(radius, drop);
    return floor->mesh.id || make_disk(floor, border);
}

void ground_add_to(ground *floor, const dio_stage_content *content, dio_scene *scene) {
    if (!floor->mesh.id) return;
    size_t count = content->surface_count;
    floor->surfaces = must(realloc(floor->surfaces, (count + 1) * sizeof *floor->surfaces));
    for (size_t i = 0; i < count; i++) floor->surfaces[i] = dio_stage_surface_at(content, i);
    dio_surface *disk = &floor->surfaces[count];
    *disk = dio_surface_defaults();
    disk->id = 1; // a stage's own have the top bit set
    disk->mesh = floor->mesh;
    disk->transforms = &floor->transform;
    disk->transform_count = 1;
    disk->origin = floor->center;
    disk->shadows_only = true;
    disk->cast_shadows = false;
    scene->surfaces = floor->surfaces;
    scene->surface_count = count + 1;
    scene->surface_stride = sizeof *disk;
}

void ground_free(ground *floor) {
    dio_mesh_destroy(floor->mesh);
    free(floor->surfaces);
    *floor = (ground){0};
}
