#include "studio/ground.h"

#include "base/error.h"
#include "base/memory.h"
#include "studio/shot.h"

#include <string.h>

enum { RINGS = 32, SPOKES = 96, VERTEX_COUNT = (RINGS + 1) * SPOKES };
static const double size_to_subject = 2, gap_to_subject = 1e-3; // in its radii
static const double fade_from = 0.35;                           // of the disk's radius
static const double faded_at_border = 0.97; // short of the picture's border, which passes between vertices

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

// A shadow that ran on to the border would show a cut edge on a page.
static double fade_at_border(const dio_ground *ground, const dio_shot_view *view, dio_vec3 on_disk) {
    if (!view->fades_ground) return 1;
    const float *m = ground->transform.m;
    dio_dvec3 point = dio_along(view->ground_center, (dio_dvec3){m[0], m[1], m[2]}, on_disk.x);
    point = dio_along(point, (dio_dvec3){m[8], m[9], m[10]}, on_disk.z);
    return fade(dio_offset_in_view(view, point), DIO_FILL_ON_GROUND, faded_at_border);
}

static void fill_disk(const dio_ground *ground, const dio_shot_view *view, disk_arrays *disk) {
    uint32_t *index = disk->indices;
    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        uint32_t ring = i / SPOKES, next = ring * SPOKES + (i + 1) % SPOKES;
        double radius = (double)ring / RINGS, angle = 2 * DIO_PI * (i % SPOKES) / SPOKES;
        disk->positions[i] = dio_narrow3((dio_dvec3){radius * sin(angle), 0, radius * cos(angle)});
        disk->normals[i] = (dio_vec3){0, 1, 0};
        double alpha = fade(radius, fade_from, 1) * fade_at_border(ground, view, disk->positions[i]);
        disk->colors[i] = (dio_rgba){1, 1, 1, (float)alpha};
        const uint32_t quad[] = {i, i + SPOKES, next + SPOKES, i, next + SPOKES, next};
        for (size_t corner = 0; corner < 6 && ring < RINGS; corner++) *index++ = quad[corner];
    }
}

// A mesh that would come out the same is left alone, since a new version restarts the path tracer.
static dio_status store_disk(dio_ground *ground, const disk_arrays *disk) {
    dio_mesh_data data = dio_mesh_data_defaults();
    if (ground->mesh.id) DIO_TRY(dio_mesh_get_data(ground->mesh, &data));
    if (data.colors && memcmp(data.colors, disk->colors, sizeof disk->colors) == 0) return DIO_OK;
    data.vertex_count = VERTEX_COUNT;
    data.index_count = DIO_COUNT_OF(disk->indices);
    data.indices = disk->indices;
    data.positions = disk->positions;
    data.normals = disk->normals;
    data.colors = disk->colors;
    return ground->mesh.id ? dio_mesh_update(ground->mesh, &data) : dio_mesh_create(&data, &ground->mesh);
}

static dio_status make_disk(dio_ground *ground, const dio_shot_view *view) {
    if (ground->mesh.id && !ground->fades_at_border && !view->fades_ground) return DIO_OK;
    disk_arrays *disk = dio_allocate_raw(1, sizeof *disk);
    if (!disk) return DIO_OUT_OF_MEMORY;
    fill_disk(ground, view, disk);
    dio_status status = store_disk(ground, disk);
    dio_free(disk);
    if (!status) ground->fades_at_border = view->fades_ground;
    return status;
}

void dio_ground_fit(dio_dvec3 up, dio_ball subject, double floor, dio_shot_view *view) {
    double drop = floor - gap_to_subject * subject.radius - dio_ddot(subject.center, up);
    if (dio_is_automatic(view->ground_center)) view->ground_center = dio_along(subject.center, up, drop);
    if (isnan(view->ground_radius)) view->ground_radius = size_to_subject * subject.radius;
}

dio_status dio_ground_lay(dio_ground *ground, dio_dvec3 up, const dio_shot_view *view, dio_ball *scene,
                          dio_surface *out) {
    dio_basis axes = dio_orbit_axes(up, 0, 0);
    double radius = view->ground_radius;
    dio_vec3 x = dio_narrow3(dio_dscale(axes.right, radius)), y = dio_narrow3(dio_dscale(up, radius));
    dio_vec3 z = dio_narrow3(dio_dscale(axes.forward, -radius));
    ground->transform = (dio_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    scene->radius = fmax(scene->radius, dio_dlength(dio_dsub(view->ground_center, scene->center)) + radius);
    DIO_TRY(make_disk(ground, view));

    *out = dio_surface_defaults();
    out->id = 1; // a stage's own have the top bit set
    out->mesh = ground->mesh;
    out->transforms = &ground->transform;
    out->transform_count = 1;
    out->origin = view->ground_center;
    out->shadows_only = true;
    out->cast_shadows = false;
    return DIO_OK;
}

void dio_ground_release(dio_ground *ground) {
    dio_mesh_destroy(ground->mesh);
}
