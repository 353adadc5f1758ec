// Ray casts beside Embree's, on one thread:  bench-raycast MODEL
//
// Both get the same million rays, one call for each, and must agree on what they hit. Embree gets the scene as it is
// quickest for it: every triangle in one mesh, in the world's space, with its best tree.
#include <diorama/model.h>
#include <diorama/raycast.h>

#include <embree4/rtcore.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RAYS = 1000000, SIDE = 1000, ROUNDS = 5 };

static void check(dio_status status) {
    if (!status) return;
    fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    exit(1);
}

typedef struct times {
    double wall, processor;
} times;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static times since(times start) {
    return (times){seconds_on(CLOCK_MONOTONIC) - start.wall, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start.processor};
}

static times lesser(times a, times b) {
    return (times){fmin(a.wall, b.wall), fmin(a.processor, b.processor)};
}

// ---- Embree ----

static float *write_corners(const dio_surface *surface, float *out) {
    dio_mesh_data mesh = dio_mesh_data_defaults();
    dio_instances_view view = dio_instances_view_defaults();
    check(dio_mesh_get_data(surface->mesh, &mesh));
    check(dio_instances_get_view(surface->instances, &view));
    if (mesh.topology != DIO_TRIANGLE_LIST || surface->pose_per_instance) {
        fputs("The model must have only triangle lists, with no skins or morph targets.\n", stderr);
        exit(1);
    }
    const double origin[] = {surface->origin.x, surface->origin.y, surface->origin.z};
    for (size_t slot = 0; slot < view.count; slot++) {
        const float *m = (const float *)((const char *)view.records + slot * view.stride);
        for (size_t i = 0; i < (size_t)(mesh.indices ? mesh.index_count : mesh.vertex_count) / 3 * 3; i++) {
            dio_vec3 p = mesh.positions[mesh.indices ? mesh.indices[i] : i];
            for (size_t k = 0; k < 3; k++)
                *out++ = (float)(origin[k] + m[k] * p.x + m[4 + k] * p.y + m[8 + k] * p.z + m[12 + k]);
        }
    }
    return out;
}

static RTCScene embree_scene(RTCDevice device, const dio_stage_content *content, const float **out_corners) {
    size_t count = content->triangle_count;
    RTCGeometry soup = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *corners = rtcSetNewGeometryBuffer(soup, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, count * 3);
    uint32_t *indices = rtcSetNewGeometryBuffer(soup, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, count);
    *out_corners = corners;
    for (uint32_t i = 0; i < count * 3; i++) indices[i] = i;
    for (size_t i = 0; i < content->surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(content, i);
        corners = write_corners(&surface, corners);
    }
    rtcCommitGeometry(soup);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(scene, soup);
    rtcReleaseGeometry(soup);
    rtcCommitScene(scene);
    return scene;
}

static void cast_embree(RTCScene scene, const dio_world_ray *rays, float *out_distances) {
    for (size_t i = 0; i < RAYS; i++) {
        dio_dvec3 o = rays[i].origin;
        dio_vec3 d = rays[i].direction;
        struct RTCRayHit query = {
            .ray = {(float)o.x, (float)o.y, (float)o.z, 0, d.x, d.y, d.z, 0, INFINITY, .mask = UINT32_MAX},
            .hit = {.geomID = RTC_INVALID_GEOMETRY_ID},
        };
        rtcIntersect1(scene, &query, NULL);
        out_distances[i] = query.ray.tfar;
    }
}

// ---- Rays ----

static float chance(void) {
    return (float)drand48();
}

static dio_vec3 direction_at(float height, float angle) {
    float radius = sqrtf(1 - height * height);
    return (dio_vec3){radius * cosf(angle), height, radius * sinf(angle)};
}

// `scattered` rays go any way from near random triangles, so they start where the detail is. `downward` ones start at
// the same places. A `panorama` looks all round from one such place, pixel by pixel.
enum { SCATTERED, DOWNWARD, PANORAMA, WORKLOADS };
static const char *const workload_names[WORKLOADS] = {"scattered", "downward", "panorama"};

static void make_rays(int workload, const float *corners, size_t triangle_count, dio_world_ray *out) {
    const float turn = 6.2831853F;
    srand48(1);
    for (size_t i = 0; i < RAYS; i++) {
        const float *near = corners + (size_t)lrand48() % triangle_count * 9;
        dio_vec3 origin = {near[0] + chance() * 2 - 1, near[1] + 0.2F + chance(), near[2] + chance() * 2 - 1};
        out[i] = (dio_world_ray){{origin.x, origin.y, origin.z}, {0, -1, 0}, INFINITY};
        if (workload == SCATTERED) out[i].direction = direction_at(chance() * 2 - 1, chance() * turn);
        if (workload != PANORAMA) continue;
        size_t row = i / SIDE, column = i % SIDE;
        out[i].origin = out[0].origin;
        out[i].direction = direction_at(((float)row + 0.5F) * 2 / SIDE - 1, (float)column * turn / SIDE);
    }
}

static void cast_diorama(dio_raycaster raycaster, const dio_world_ray *rays, float *out_distances) {
    for (size_t i = 0; i < RAYS; i++) {
        dio_ray_hit hit;
        check(dio_raycast(raycaster, rays[i], NULL, &hit));
        out_distances[i] = hit.is_hit ? hit.distance : INFINITY;
    }
}

// Takes turns, and keeps each one's best round.
static void race(const char *name, dio_raycaster raycaster, RTCScene scene, const dio_world_ray *rays) {
    static float ours[RAYS], theirs[RAYS];
    times diorama = {INFINITY, INFINITY}, embree = diorama;
    for (size_t round = 0; round < ROUNDS; round++) {
        times start = since((times){0});
        cast_diorama(raycaster, rays, ours);
        diorama = lesser(diorama, since(start));
        start = since((times){0});
        cast_embree(scene, rays, theirs);
        embree = lesser(embree, since(start));
    }
    size_t hits = 0, differences = 0;
    for (size_t i = 0; i < RAYS; i++) {
        hits += isfinite(theirs[i]) != 0;
        differences += ours[i] != theirs[i] && !(fabsf(ours[i] - theirs[i]) < 1e-3F * (1 + fminf(ours[i], theirs[i])));
    }
    printf("%-10s %8zu %7zu %9.3f %9.3f %6.2f %9.3f %9.3f %6.2f\n", name, hits, differences, diorama.processor,
           embree.processor, diorama.processor / embree.processor, diorama.wall, embree.wall,
           diorama.wall / embree.wall);
    if (differences > RAYS / 1000) exit(1); // a few graze an edge, where rounding decides
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: bench-raycast MODEL\n", stderr), 2;
    dio_model_options options = dio_model_defaults();
    options.decode_images = options.generate_tangents = false;
    dio_model model = {0};
    dio_stage stage = {0};
    dio_raycaster raycaster = {0};
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_set_thread_count(1));
    check(dio_model_load(argv[1], &options, &model));
    check(dio_stage_create(model, NULL, &stage));
    check(dio_stage_update(stage, &content));
    check(dio_raycaster_create(&raycaster));
    if (!content.triangle_count) return fputs("The model has no triangles.\n", stderr), 1;
    printf("%llu triangles in %llu instances. Times are in seconds.\n", (unsigned long long)content.triangle_count,
           (unsigned long long)content.instance_count);
    for (size_t i = 0; i < 2; i++) {
        times start = since((times){0});
        check(dio_raycaster_update(raycaster, content.surfaces, content.surface_count, content.surface_stride));
        printf("Diorama's %s update: %.5f\n", i ? "second" : "first", since(start).processor);
    }
    RTCDevice device = rtcNewDevice("threads=1");
    const float *corners = NULL;
    times start = since((times){0});
    RTCScene scene = embree_scene(device, &content, &corners);
    printf("Embree's build: %.5f\n\n%27s %26s %26s\n", since(start).processor, "", "processor time", "wall time");
    printf("%-10s %8s %7s %9s %9s %6s %9s %9s %6s\n", "rays", "hits", "differ", "Diorama", "Embree", "ratio", "Diorama",
           "Embree", "ratio");
    static dio_world_ray rays[RAYS];
    for (int workload = 0; workload < WORKLOADS; workload++) {
        make_rays(workload, corners, content.triangle_count, rays);
        race(workload_names[workload], raycaster, scene, rays);
    }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
}
