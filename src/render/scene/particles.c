#include "render/scene/particles.h"

#include "base/error.h"
#include "base/options.h"
#include "base/vector.h"

enum { MOST_CELLS = 256 };

DIO_DEFINE_DEFAULTS(dio_particles, dio_particles, bounds, .billboard = DIO_FACING_CAMERA, .columns = 1, .rows = 1,
                    .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}});

#define FIELD_PATH(surface, field) DIO_PATH("surfaces[%u].particles.%s", (surface)->index, field)
#define EXPECT(condition, field, problem) \
    if (!(condition)) return dio_fail(DIO_RENDER_VALUE, FIELD_PATH(surface, field), problem)

static dio_status check_look(const dio_retained_surface *surface) {
    const dio_particles *p = &surface->particles;
    EXPECT((unsigned)p->billboard <= DIO_FACING_ABOUT_AXIS, "billboard", "is no dio_facing");
    EXPECT(p->soft_distance >= 0 && isfinite(p->soft_distance), "soft_distance", "must be finite and not negative");
    EXPECT(p->columns >= 1 && p->columns <= MOST_CELLS, "columns", "must be from 1 to 256");
    EXPECT(p->rows >= 1 && p->rows <= MOST_CELLS, "rows", "must be from 1 to 256");
    EXPECT(isfinite(p->frames_per_second), "frames_per_second", "is not finite");
    EXPECT(!p->frame_attribute || surface->given.instances.id, "frame_attribute", "needs a collection");
    EXPECT(p->buffer.id || !p->count, "buffer", "is null, but count is not 0");
    return DIO_OK;
}

static dio_status check_buffer(const dio_retained_surface *surface, const dio_gpu_info *device) {
    const dio_particles *p = &surface->particles;
    const dio_surface *given = &surface->given;
    if (!device->has_storage) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, FIELD_PATH(surface, "buffer"), "Move them in a collection instead.",
                                 "the device has no storage buffers");
    }
    size_t size = dio_buffer_size(p->buffer);
    if (!size) return dio_fail(DIO_HANDLE, FIELD_PATH(surface, "buffer"), "is not a live buffer");
    EXPECT(p->count <= size / sizeof(dio_particle), "count", "is more than the buffer holds, at 96 bytes each");
    EXPECT(!given->instances.id && !given->transform_count, "buffer",
           "cannot be given beside matrices or a collection");
    EXPECT(!given->pose_per_instance, "buffer", "cannot be given with pose_per_instance");
    bool is_finite = isfinite(dio_length3(dio_sub3(p->bounds.max, p->bounds.min)));
    EXPECT(is_finite || dio_bounds_is_empty(p->bounds), "bounds", "must be finite or empty");
    return DIO_OK;
}

static dio_status create_square(dio_mesh *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = (const dio_vec3[]){{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}, {-0.5F, 0.5F, 0}};
    data.normals = (const dio_vec3[]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    data.uv0 = (const dio_vec2[]){{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    data.vertex_count = 4;
    data.indices = (const uint32_t[]){0, 1, 2, 0, 2, 3};
    data.index_count = 6;
    return dio_mesh_create(&data, out);
}

dio_status dio_read_particles(dio_retained_surface *surface, dio_store *store, const dio_gpu_info *device) {
    static const dio_mat4 origin = DIO_MAT4_IDENTITY;
    dio_surface *given = &surface->given;
    surface->particles = dio_particles_defaults();
    DIO_TRY(
        dio_read_options(&surface->particles, given->particles, DIO_PATH("surfaces[%u].particles", surface->index)));
    DIO_TRY(check_look(surface));
    if (!given->mesh.id && !store->particle_square.id) DIO_TRY(create_square(&store->particle_square));
    if (!given->mesh.id) given->mesh = store->particle_square;
    if (!dio_is_in_buffer(surface)) return DIO_OK;
    DIO_TRY(check_buffer(surface, device));
    given->transforms = &origin;
    given->transform_count = surface->particles.count > 0;
    given->transforms_version = 0;
    return DIO_OK;
}

void dio_key_particles(const dio_particles *particles, dio_surface_key *key) {
    key->billboard = (uint8_t)particles->billboard;
    key->has_flipbook = particles->columns * particles->rows > 1;
    key->is_soft = particles->soft_distance > 0 && key->material.alpha_mode == DIO_ALPHA_BLEND;
    if (key->is_soft) key->reads |= DIO_READS_DEPTH;
}

static dio_vec3 farther(dio_vec3 a, dio_vec3 b) {
    return (dio_vec3){fmaxf(fabsf(a.x), fabsf(b.x)), fmaxf(fabsf(a.y), fabsf(b.y)), fmaxf(fabsf(a.z), fabsf(b.z))};
}

void dio_bound_particles(dio_retained_surface *surface) {
    dio_placement_summary *summary = &surface->summary;
    dio_bounds given = surface->particles.bounds, mesh = surface->posed_bounds;
    if (dio_is_in_buffer(surface) && !dio_bounds_is_empty(given)) {
        summary->bounds = given;
        summary->mean_position = dio_add3(dio_scale3(given.min, 0.5F), dio_scale3(given.max, 0.5F));
    } else if (surface->key.billboard) {
        // Turning a vertex about its instance's origin moves it by at most twice its distance from there.
        float reach = 2 * summary->largest_scale * dio_length3(farther(mesh.min, mesh.max));
        dio_vec3 margin = {reach, reach, reach};
        summary->bounds = (dio_bounds){dio_sub3(summary->bounds.min, margin), dio_add3(summary->bounds.max, margin)};
    }
}
