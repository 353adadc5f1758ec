// The exact box round what a stage shows.
#include "base/vector.h"
#include "gltf/stage.h"

#include <diorama/bounds.h>

enum { VERTICES_AT_ONCE = 256 };

typedef struct extent {
    double low[3], high[3];
    bool has_overflowed;
} extent;

// One instance of one surface.
typedef struct posed {
    dio_mesh_data mesh; // as it is now, which need not be as the file had it
    dio_bounds rest_bounds;
    const dio_mat4 *world;
    dio_deformation pose; // with no morph weights if they are all 0
    const double *origin;
} posed;

// The box is turned and scaled as the instance is, but not yet moved: that is done in double.
static extent extent_of(const posed *instance, dio_bounds box) {
    float low[3] = {box.min.x, box.min.y, box.min.z}, high[3] = {box.max.x, box.max.y, box.max.z};
    extent result = {.has_overflowed = !dio_all_finite(low, 3) || !dio_all_finite(high, 3)};
    for (size_t i = 0; i < 3; i++) {
        double position = instance->origin[i] + instance->world->m[12 + i];
        result.low[i] = position + low[i], result.high[i] = position + high[i];
    }
    return result;
}

static void include(extent *whole, extent part) {
    for (size_t i = 0; i < 3; i++) {
        whole->low[i] = fmin(whole->low[i], part.low[i]);
        whole->high[i] = fmax(whole->high[i], part.high[i]);
    }
    whole->has_overflowed |= part.has_overflowed;
}

static bool contains(const extent *whole, extent part) {
    bool inside = true;
    for (size_t i = 0; i < 3; i++) inside &= part.low[i] >= whole->low[i] && part.high[i] <= whole->high[i];
    return inside;
}

static extent measure_vertices(const posed *instance, size_t count) {
    dio_bounds box = dio_bounds_empty();
    float poison = 0; // the comparisons would skip a NaN
    dio_vec3 points[VERTICES_AT_ONCE];
    for (size_t first = 0; first < count; first += VERTICES_AT_ONCE) {
        size_t run = DIO_MIN(count - first, VERTICES_AT_ONCE);
        if (dio_mesh_deform(&instance->mesh, &instance->pose, first, run, points, NULL, NULL)) break;
        for (size_t i = 0; i < run; i++) {
            dio_vec3 point = dio_apply_linear(instance->world, points[i]);
            box = (dio_bounds){dio_min3(box.min, point), dio_max3(box.max, point)};
            poison += point.x * 0 + point.y * 0 + point.z * 0;
        }
    }
    box.min.x += poison;
    return extent_of(instance, box);
}

// Whether each of the world's axes follows one of the mesh's, so that a box stays a box.
static bool keeps_axes(const dio_mat4 *world) {
    bool keeps = true;
    for (size_t row = 0; row < 3; row++)
        keeps &= (world->m[row] != 0) + (world->m[4 + row] != 0) + (world->m[8 + row] != 0) <= 1;
    return keeps;
}

static void measure(const posed *instance, extent *whole) {
    if (!instance->pose.joint_count && !instance->pose.morph_weight_count) {
        dio_mat4 linear = *instance->world;
        linear.m[12] = linear.m[13] = linear.m[14] = 0;
        extent loose = extent_of(instance, dio_bounds_transform(instance->rest_bounds, &linear));
        if (keeps_axes(&linear)) include(whole, loose);
        if (contains(whole, loose)) return;
    }
    include(whole, measure_vertices(instance, instance->mesh.vertex_count));
}

// One vertex of each instance gives a box that most instances lie inside, and those need no closer look.
static void sample(const posed *instance, extent *whole) {
    include(whole, measure_vertices(instance, 1));
}

static dio_deformation pose_of(const dio_surface *surface, size_t instance) {
    dio_deformation pose = {.joint_count = surface->joint_count};
    if (pose.joint_count) pose.joints = surface->joints + instance * pose.joint_count;
    if (surface->morph_weight_count)
        pose.morph_weights = surface->morph_weights + instance * surface->morph_weight_count;
    for (size_t i = 0; i < surface->morph_weight_count; i++) {
        if (pose.morph_weights[i] != 0) pose.morph_weight_count = i + 1;
    }
    return pose;
}

static dio_status visit_surface(const gltf_stage *stage, size_t index, uint32_t placement,
                                void (*visit)(const posed *, extent *), extent *whole) {
    const dio_surface *surface = &stage->surfaces.items[index];
    const gltf_cluster *cluster = stage->sources.items[index].cluster;
    posed instance = {.mesh = dio_mesh_data_defaults(), .origin = cluster->origin};
    DIO_TRY(dio_mesh_get_data(surface->mesh, &instance.mesh));
    DIO_TRY(dio_mesh_get_bounds(surface->mesh, &instance.rest_bounds));
    for (size_t i = 0; instance.mesh.vertex_count && i < cluster->members.count; i++) {
        if (placement != DIO_NO_INDEX && cluster->members.items[i].placement != placement) continue;
        instance.world = &cluster->worlds.items[i];
        instance.pose = pose_of(surface, i);
        visit(&instance, whole);
    }
    return DIO_OK;
}

dio_status dio_stage_get_bounds(dio_stage stage, uint32_t placement, dio_dvec3 *out_center, dio_bounds *out_box) {
    DIO_REQUIRE(out_center);
    DIO_REQUIRE(out_box);
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_updated(stage, &self));
    if (placement != DIO_NO_INDEX) DIO_TRY(dio_gltf_check_placement(self, placement));
    extent whole = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, false};
    for (size_t i = 0; i < self->surfaces.count; i++) DIO_TRY(visit_surface(self, i, placement, sample, &whole));
    for (size_t i = 0; i < self->surfaces.count; i++) DIO_TRY(visit_surface(self, i, placement, measure, &whole));
    if (whole.has_overflowed) return fail_overflow();

    bool is_empty = whole.low[0] > whole.high[0];
    double center[3] = {0, 0, 0}, half[3] = {0, 0, 0};
    for (size_t i = 0; !is_empty && i < 3; i++) {
        center[i] = (whole.low[i] + whole.high[i]) / 2;
        half[i] = (whole.high[i] - whole.low[i]) / 2;
    }
    *out_center = dio_dvec3_of(center);
    *out_box = is_empty ? dio_bounds_empty() : (dio_bounds){dio_scale3(dio_saturate3(half), -1), dio_saturate3(half)};
    return DIO_OK;
}
