// Takes a ray down the tree of instances, and down the tree of each instance that it enters.
#include "base/error.h"
#include "base/options.h"
#include "base/tasks.h"
#include "raycast/raycaster.h"

DIO_DEFINE_DEFAULTS(dio_raycast_options, dio_raycast, reserved, .filter = NULL);

enum {
    STACK_SIZE = 256, // a level leaves up to three children waiting, and the builder makes at most 48 + 28 levels
    RAYS_PER_TASK = 256,
};

// ---- Boxes ----

// A ray, ready for boxes. Rounding must never make it miss one: see Ize, "Robust BVH Ray Traversal", 2013. So a box
// seems wider by the error of the origin, and its far side a little further than it is.
typedef struct box_ray {
    lanes near_origin[3], far_origin[3], near_scale[3], far_scale[3];
    size_t near_plane[3], far_plane[3];
} box_ray;

DIO_ALWAYS_INLINE void aim_at_boxes(box_ray *ray, const float origin[3], const float direction[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        float scale = 1 / direction[axis], slack = copysignf(fabsf(origin[axis]) * 2 * FLT_EPSILON + 1e-30F, scale);
        ray->near_plane[axis] = scale < 0 ? 3 + axis : axis;
        ray->far_plane[axis] = scale < 0 ? axis : 3 + axis;
        ray->near_origin[axis] = in_all_lanes(origin[axis] + slack);
        ray->far_origin[axis] = in_all_lanes(origin[axis] - slack);
        ray->near_scale[axis] = in_all_lanes(scale);
        ray->far_scale[axis] = in_all_lanes(scale * (1 + 8 * FLT_EPSILON));
    }
}

// A bit for each child that the ray enters within `reach`. Kay and Kajiya, "Ray tracing complex scenes", 1986.
DIO_ALWAYS_INLINE uint32_t enter_children(const ray_node *node, const box_ray *ray, float reach, lanes *out_entry) {
    lanes entry = in_all_lanes(0), exit = in_all_lanes(reach);
    DIO_UNROLL for (size_t axis = 0; axis < 3; axis++) {
        entry = most((node->planes[ray->near_plane[axis]] - ray->near_origin[axis]) * ray->near_scale[axis], entry);
        exit = least((node->planes[ray->far_plane[axis]] - ray->far_origin[axis]) * ray->far_scale[axis], exit);
    }
    *out_entry = entry;
    return bits_of(entry <= exit);
}

typedef struct waiting {
    uint32_t child;
    float entry;
} waiting;

// Goes down from `at` through the nearest children, and stacks the others so that the nearest is on top. Returns a
// leaf, or DIO_BVH_NOTHING.
DIO_ALWAYS_INLINE waiting descend(const ray_node *nodes, const box_ray *ray, float reach, waiting at, waiting **top) {
    while (at.child < DIO_BVH_LEAF) {
        const ray_node *node = &nodes[at.child];
        lanes entries;
        uint32_t entered = enter_children(node, ray, reach, &entries);
        if (!entered) return (waiting){DIO_BVH_NOTHING, 0};
        at = (waiting){node->children[dio_lowest_bit(entered)], entries[dio_lowest_bit(entered)]};
        for (waiting *first = *top; (entered &= entered - 1);) {
            waiting other = {node->children[dio_lowest_bit(entered)], entries[dio_lowest_bit(entered)]};
            waiting further = other.entry < at.entry ? at : other, *place = (*top)++;
            at = other.entry < at.entry ? other : at;
            for (; place > first && place[-1].entry < further.entry; place--) *place = place[-1];
            *place = further;
        }
    }
    return at;
}

// ---- Triangles ----

// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Space is sheared so that the ray is its Z axis.
// Two triangles that share an edge then compute the same number for it, but for the sign.
typedef struct triangle_ray {
    size_t axes[3]; // the last is the one along which the ray goes fastest
    lanes origin[3], shear[3];
} triangle_ray;

DIO_ALWAYS_INLINE void aim_at_triangles(triangle_ray *ray, const float origin[3], const float direction[3]) {
    size_t z = fabsf(direction[1]) > fabsf(direction[0]);
    z = fabsf(direction[2]) > fabsf(direction[z]) ? 2 : z;
    size_t next = (z + 1) % 3, last = 3 - z - next;
    size_t x = direction[z] < 0 ? last : next, y = 3 - z - x; // which keeps the winding
    float scale = 1 / direction[z];
    *ray = (triangle_ray){
        {x, y, z},
        {in_all_lanes(origin[x]), in_all_lanes(origin[y]), in_all_lanes(origin[z])},
        {in_all_lanes(direction[x] * scale), in_all_lanes(direction[y] * scale), in_all_lanes(scale)},
    };
}

// One ray's search, and the best that it has found.
typedef struct search {
    raycaster_state *raycaster;
    const dio_raycast_options *options;
    double origin[3], direction[3]; // the direction has unit length
    double distance;
    const ray_instance *instance;
    const ray_leaf *leaf;
    uint32_t lane;
    dio_vec2 weights;
    bool is_back_face;
} search;

// Shortens *reach to the nearest of the leaf's triangles that the ray hits within it, if there is one.
DIO_ALWAYS_INLINE bool hit_leaf(search *best, const ray_leaf *leaf, const triangle_ray *ray, float *reach) {
    lanes x[3], y[3], z[3];
    DIO_UNROLL for (size_t i = 0; i < 3; i++) {
        z[i] = leaf->corners[i][ray->axes[2]] - ray->origin[2];
        x[i] = leaf->corners[i][ray->axes[0]] - ray->origin[0] - ray->shear[0] * z[i];
        y[i] = leaf->corners[i][ray->axes[1]] - ray->origin[1] - ray->shear[1] * z[i];
    }
    lanes u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    uint32_t fronts = bits_of(least(u, least(v, w)) >= 0), backs = bits_of(most(u, most(v, w)) <= 0);
    uint32_t inside = best->options->skip_back_faces ? fronts : fronts | backs;
    if (!inside) return false;
    // A triangle with no area, or one seen edge on, gives 0 / 0, which fails every comparison.
    lanes sum = u + v + w, distance = (u / sum * z[0] + v / sum * z[1] + w / sum * z[2]) * ray->shear[2];
    bool has_hit = false;
    for (; inside; inside &= inside - 1) {
        uint32_t i = dio_lowest_bit(inside);
        if (!(distance[i] >= 0 && distance[i] <= *reach)) continue;
        *reach = distance[i];
        best->leaf = leaf, best->lane = i, best->is_back_face = sum[i] < 0;
        best->weights = (dio_vec2){v[i] / sum[i], w[i] / sum[i]};
        has_hit = true;
    }
    return has_hit;
}

// ---- Instances ----

static void fit_pose(raycaster_state *raycaster, ray_pose *pose) {
    dio_mutex_lock(&raycaster->fitting);
    dio_ray_pose_fit(pose);
    dio_mutex_unlock(&raycaster->fitting);
}

// The ray starts again at `start`, just before the instance's box, so that a far instance is hit as exactly as a near
// one.
static void search_instance(search *best, const ray_instance *instance, double start) {
    if (best->options->filter && !best->options->filter(&instance->pick, best->options->user)) return;
    if (instance->pose && !instance->pose->is_fitted) fit_pose(best->raycaster, instance->pose);
    double offset[3];
    float origin[3], direction[3], reach = (float)(best->distance - start);
    for (size_t i = 0; i < 3; i++) offset[i] = best->origin[i] - instance->position[i] + best->direction[i] * start;
    for (size_t i = 0; i < 3; i++) {
        double x = instance->to_local[0][i], y = instance->to_local[1][i], z = instance->to_local[2][i];
        origin[i] = (float)(x * offset[0] + y * offset[1] + z * offset[2]);
        direction[i] = (float)(x * best->direction[0] + y * best->direction[1] + z * best->direction[2]);
    }
    box_ray boxes;
    triangle_ray triangles;
    aim_at_boxes(&boxes, origin, direction);
    aim_at_triangles(&triangles, origin, direction);
    const ray_triangles *mesh = instance->triangles;
    waiting stack[STACK_SIZE], *top = stack;
    for (*top++ = (waiting){0, 0}; top > stack;) {
        if ((--top)->entry > reach) continue;
        uint32_t leaf = descend(mesh->nodes, &boxes, reach, *top, &top).child;
        if (leaf == DIO_BVH_NOTHING || !hit_leaf(best, &mesh->leaves[leaf - DIO_BVH_LEAF], &triangles, &reach))
            continue;
        best->instance = instance;
        best->distance = DIO_MIN(start + reach, best->distance);
        if (best->options->any_hit) return;
    }
}

static void search_world(search *best) {
    const raycaster_state *world = best->raycaster;
    dio_vec3 origin = dio_narrow3(dio_dsub(dio_dvec3_of(best->origin), world->base));
    dio_vec3 direction = dio_narrow3(dio_dvec3_of(best->direction));
    box_ray boxes;
    aim_at_boxes(&boxes, (float[]){origin.x, origin.y, origin.z}, (float[]){direction.x, direction.y, direction.z});
    waiting stack[STACK_SIZE], *top = stack;
    for (*top++ = (waiting){0, 0}; top > stack;) {
        float reach = (float)best->distance * (1 + 8 * FLT_EPSILON);
        if ((--top)->entry > reach) continue;
        waiting found = descend(world->nodes.items, &boxes, reach, *top, &top);
        if (found.child == DIO_BVH_NOTHING) continue;
        const ray_instance *instance = &world->instances.items[world->leaves.items[found.child - DIO_BVH_LEAF]];
        search_instance(best, instance, found.entry * 0.99999);
        if (best->instance && best->options->any_hit) return;
    }
}

// ---- The interface ----

// A normal goes to the world through the transpose of the matrix that comes from there.
static dio_vec3 normal_of(const search *best) {
    dio_dvec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        const lanes *corner = best->leaf->corners[i];
        corners[i] = (dio_dvec3){corner[0][best->lane], corner[1][best->lane], corner[2][best->lane]};
    }
    dio_dvec3 local = dio_dcross(dio_dsub(corners[1], corners[0]), dio_dsub(corners[2], corners[0]));
    const double (*m)[3] = best->instance->to_local;
    dio_dvec3 normal = {dio_ddot(dio_dvec3_of(m[0]), local), dio_ddot(dio_dvec3_of(m[1]), local),
                        dio_ddot(dio_dvec3_of(m[2]), local)};
    if (dio_dis_zero(normal)) return dio_narrow3(dio_dscale(dio_dvec3_of(best->direction), -1));
    return dio_narrow3(dio_dscale(normal, (best->is_back_face ? -1 : 1) / dio_dlength(normal)));
}

typedef struct batch {
    raycaster_state *raycaster;
    dio_raycast_options options;
    const dio_world_ray *rays;
    dio_ray_hit *hits;
} batch;

static dio_ray_hit cast(const batch *job, const dio_world_ray *ray) {
    dio_dvec3 direction = dio_dscale(dio_widen3(ray->direction), 1 / dio_dlength(dio_widen3(ray->direction)));
    search best = {.raycaster = job->raycaster,
                   .options = &job->options,
                   .origin = {ray->origin.x, ray->origin.y, ray->origin.z},
                   .direction = {direction.x, direction.y, direction.z},
                   .distance = DIO_MIN(ray->max_distance, FLT_MAX / 2)};
    if (job->raycaster->instances.count) search_world(&best);
    if (!best.instance) return (dio_ray_hit){0};
    return (dio_ray_hit){
        .pick = best.instance->pick,
        .position = dio_dadd(ray->origin, dio_dscale(direction, best.distance)),
        .normal = normal_of(&best),
        .distance = (float)best.distance,
        .barycentrics = best.weights,
        .triangle = best.leaf->triangles[best.lane],
        .is_hit = true,
        .is_back_face = best.is_back_face,
    };
}

static void cast_range(size_t begin, size_t end, void *context) {
    const batch *job = context;
    for (size_t i = begin; i < end; i++) job->hits[i] = cast(job, &job->rays[i]);
}

static bool is_sound(const dio_world_ray *ray) {
    dio_dvec3 origin = ray->origin, direction = dio_widen3(ray->direction);
    double square = dio_ddot(direction, direction);
    return fabs(origin.x) + fabs(origin.y) + fabs(origin.z) < FLT_MAX / 4 && square > 0 && square < INFINITY &&
           ray->max_distance >= 0;
}

dio_status dio_raycast_many(dio_raycaster raycaster, const dio_world_ray *rays, size_t count,
                            const dio_raycast_options *options, dio_ray_hit *out) {
    batch job = {dio_raycaster_open(raycaster), {.struct_size = sizeof job.options}, rays, out};
    if (!job.raycaster) return DIO_HANDLE;
    DIO_TRY(dio_read_options(&job.options, options, "options"));
    if (!count) return DIO_OK;
    DIO_REQUIRE(rays);
    DIO_REQUIRE(out);
    for (size_t i = 0; i < count; i++) {
        if (is_sound(&rays[i])) continue;
        return dio_fail_with_fix(DIO_SCENE_VALUE, count == 1 ? "ray" : DIO_PATH("rays[%zu]", i),
                                 "Pass finite numbers; only max_distance may be INFINITY.",
                                 "needs a finite origin, a direction, and a max_distance that is not negative");
    }
    dio_parallel_for(count, RAYS_PER_TASK, cast_range, &job);
    return DIO_OK;
}

dio_status dio_raycast(dio_raycaster raycaster, dio_world_ray ray, const dio_raycast_options *options,
                       dio_ray_hit *out) {
    return dio_raycast_many(raycaster, &ray, 1, options, out);
}
