// The buffer `records` of shaders/trace/scene.wgsl: the instances and their parts, then each surface's maps, then the
// emitters.
#include "base/boxes.h"
#include "base/error.h"
#include "base/precise.h"
#include "base/tasks.h"
#include "render/core/hook_attributes.h"
#include "render/scene/rays/world.h"

#include <diorama/bounds.h>

#include <string.h>

enum {
    IS_PREMULTIPLIED = 0x80,
    IS_DOUBLE_SIDED = 0x100,
    IS_MASKED = 0x200,
    IS_BLENDED = 0x400,
    IS_UNLIT = 0x800,
    IS_VOLUME = 0x1000,
    IS_SPHERE = 0x2000,
    HAS_COLORS = 0x4000,
    CASTS_SHADOWS = 0x8000,
    RECEIVES_SHADOWS = 0x10000,
    IS_SOLID = 0x20000,
    IS_TINTED = 0x40000,
    MAY_BE_SEEN_THROUGH = 0x80000,
    SHAPES_INDIRECT_LIGHT = 0x100000,
    IS_SEEN = 0x200000,
    MAY_DISCARD = 0x400000,
    REFUSES_DECALS = 0x800000,
    HOOK_SHIFT = 24, // of dio_hook_number
    IS_DECAL = 0x20000000,
    ADDS_LIGHT = 0x40000000,
};

typedef struct record {
    dio_texel to_mesh[3];
    uint32_t root, flags, maps_texel, material_texel;
    dio_texel to_world[3];
    uint32_t first_triangle, triangle_count, areas_texel;
    float density; // until the emitters are listed, the power
} record;

enum { RECORD_TEXELS = sizeof(record) / sizeof(dio_texel), GRAIN = 4096 };

// What a hook is given besides attributes: its values, and the surface's origin with the instance's index.
enum { HOOK_TEXELS = 2 };

typedef struct placing {
    const dio_world *world;
    const dio_retained_surface *surface;
    const dio_shape *const *shapes;
    dio_dvec3 offset; // from the anchor to the surface's origin
    uint32_t maps_texel;
    record *records;
    dio_bounds *boxes;
} placing;

float dio_emission_of(const dio_retained_surface *surface) {
    const dio_material *m = &surface->material->source;
    float brightest = fmaxf(fmaxf(m->emissive.r, m->emissive.g), fmaxf(m->emissive.b, 0));
    bool is_lamp = !m->unlit && !surface->given.shadows_only && !surface->key.is_decal;
    return !is_lamp ? 0 : fminf(brightest * fmaxf(m->emissive_strength, 0), 1e15F);
}

// Rays must still find a lamp and the walls of a volume.
bool dio_may_be_seen_through(const dio_retained_surface *surface, const dio_shape *shape) {
    const dio_material_key *material = &surface->material->key;
    return !shape->is_closed && !material->double_sided && !(material->layers & DIO_LAYER_TRANSMISSION) &&
           !surface->given.shadows_only && !surface->given.hidden_from_camera && dio_emission_of(surface) == 0;
}

// A hook's vertices are not where the tree has them, so the surface would lie in its own shadow.
static bool shapes_indirect_light(const dio_retained_surface *surface) {
    return (surface->given.cast_shadows || dio_emission_of(surface) > 0) && !dio_hook_moves_vertices(surface);
}

static uint32_t hook_flags_of(const dio_world *world, const dio_retained_surface *surface) {
    uint32_t number = dio_hook_number(world, surface);
    bool may_discard = number && dio_hook_source_of(surface->given.hook)->code.may_discard;
    return number << HOOK_SHIFT | (may_discard ? MAY_DISCARD : 0U);
}

static uint32_t decal_flags_of(const dio_retained_surface *surface) {
    bool is_opaque = surface->queue == DIO_QUEUE_GBUFFER || surface->queue == DIO_QUEUE_OPAQUE;
    if (!surface->key.is_decal) return is_opaque && !surface->given.no_decals ? 0 : REFUSES_DECALS;
    uint8_t blending = surface->key.material.blending;
    return IS_DECAL | REFUSES_DECALS | (blending == DIO_BLENDING_ADD ? ADDS_LIGHT : 0U) |
           (blending == DIO_BLENDING_PREMULTIPLIED ? IS_PREMULTIPLIED : 0U);
}

static uint32_t flags_of(const dio_world *world, const dio_retained_surface *surface, const dio_shape *shape) {
    const dio_material_key *material = &surface->material->key;
    int of_shape = material->double_sided * IS_DOUBLE_SIDED | dio_is_exact_sphere(&world->shapes, surface) * IS_SPHERE |
                   shape->has_colors * HAS_COLORS | surface->given.receive_shadows * RECEIVES_SHADOWS |
                   !surface->given.hidden_from_camera * IS_SEEN;
    bool transmits = material->layers & (DIO_LAYER_TRANSMISSION | DIO_LAYER_DIFFUSE_TRANSMISSION);
    int of_solid = IS_SOLID | material->layers | material->unlit * IS_UNLIT |
                   (material->alpha_mode == DIO_ALPHA_MASK) * IS_MASKED |
                   (material->alpha_mode == DIO_ALPHA_BLEND) * IS_BLENDED |
                   (transmits && surface->material->source.thickness > 0) * IS_VOLUME |
                   surface->given.cast_shadows * CASTS_SHADOWS | (surface->color_offset != 0) * IS_TINTED |
                   dio_may_be_seen_through(surface, shape) * MAY_BE_SEEN_THROUGH |
                   shapes_indirect_light(surface) * SHAPES_INDIRECT_LIGHT;
    return (uint32_t)(surface->given.shadows_only ? of_shape : of_shape | of_solid) | hook_flags_of(world, surface) |
           decal_flags_of(surface);
}

typedef struct cofactors {
    double of[3][3]; // by column and row
    double determinant, norm;
} cofactors;

static cofactors cofactors_of(const dio_mat4 *matrix) {
    cofactors c = {0};
    for (size_t i = 0; i < 9; i++) {
        const float *a = &matrix->m[(i / 3 + 1) % 3 * 4], *b = &matrix->m[(i / 3 + 2) % 3 * 4];
        double cofactor = (double)a[(i + 1) % 3] * b[(i + 2) % 3] - (double)a[(i + 2) % 3] * b[(i + 1) % 3];
        c.of[i / 3][i % 3] = cofactor;
        c.norm += cofactor * cofactor;
    }
    for (size_t row = 0; row < 3; row++) c.determinant += matrix->m[row] * c.of[0][row];
    c.norm = sqrt(c.norm);
    return c;
}

// A matrix that flattens its mesh is given a slight thickness, along the normal that its cofactors hold, so that it has
// an inverse. Returns false for one that leaves no area.
static bool make_invertible(dio_mat4 *matrix, cofactors *out) {
    *out = cofactors_of(matrix);
    double thickness = 1e-5 * sqrt(out->norm);
    if (!(out->norm > 1e-30 && out->norm < 1e30)) return false;
    if (fabs(out->determinant) >= 0.1 * thickness * out->norm) return true;
    for (size_t i = 0; i < 9; i++)
        matrix->m[i / 3 * 4 + i % 3] += (float)(out->of[i / 3][i % 3] / out->norm * thickness);
    *out = cofactors_of(matrix);
    return out->determinant != 0;
}

static void write_matrices(const dio_mat4 *matrix, const cofactors *c, record *out) {
    const float *m = matrix->m;
    for (size_t row = 0; row < 3; row++) {
        const double *of = c->of[row], scale = 1 / c->determinant;
        out->to_world[row] = (dio_texel){.f = {m[row], m[4 + row], m[8 + row], m[12 + row]}};
        out->to_mesh[row] = (dio_texel){.f = {(float)(of[0] * scale), (float)(of[1] * scale), (float)(of[2] * scale),
                                              (float)(-(of[0] * m[12] + of[1] * m[13] + of[2] * m[14]) * scale)}};
    }
}

static dio_mat4 anchored(const placing *job, size_t instance, const dio_shape *shape) {
    dio_mat4 matrix = *dio_world_of(job->surface, instance);
    if (dio_is_moved(&job->world->shapes, job->surface)) matrix = dio_frame_of_moved(&matrix);
    for (size_t i = 0; i < 12 && shape->radius > 0; i++) matrix.m[i] *= shape->radius;
    matrix.m[12] = (float)(job->offset.x + matrix.m[12]);
    matrix.m[13] = (float)(job->offset.y + matrix.m[13]);
    matrix.m[14] = (float)(job->offset.z + matrix.m[14]);
    return matrix;
}

// Rays are rounded on their way into the mesh's space, so the box must allow for that.
static dio_bounds padded(dio_bounds box) {
    float reach = 4e-7F * (dio_length3(box.min) + dio_length3(box.max));
    return (dio_bounds){dio_sub3(box.min, (dio_vec3){reach, reach, reach}),
                        dio_add3(box.max, (dio_vec3){reach, reach, reach})};
}

static void place_instances(size_t begin, size_t end, void *context) {
    const placing *job = context;
    const dio_retained_surface *surface = job->surface;
    bool has_one_shape = dio_shape_count(&job->world->shapes, surface) == 1;
    for (size_t i = begin; i < end; i++) {
        const dio_shape *shape = job->shapes[has_one_shape ? 0 : i];
        dio_mat4 matrix = anchored(job, i, shape);
        cofactors c;
        record *out = &job->records[i];
        *out = (record){.root = DIO_BVH_NOTHING};
        job->boxes[i] = (dio_bounds){0};
        if (!make_invertible(&matrix, &c)) continue;
        dio_bounds box = padded(dio_bounds_transform(shape->bounds, &matrix));
        if (!(dio_half_area(box) < INFINITY)) continue;
        *out = (record){.root = surface->key.is_decal ? DIO_BVH_NOTHING : shape->root,
                        .flags = flags_of(job->world, surface, shape),
                        .maps_texel = job->maps_texel,
                        .material_texel = surface->material->row.first,
                        .first_triangle = shape->first_triangle,
                        .triangle_count = shape->triangle_count,
                        .areas_texel = shape->areas_texel,
                        .density = (float)fmin(dio_emission_of(surface) * c.norm * shape->area, 1e30)};
        write_matrices(&matrix, &c, out);
        job->boxes[i] = box;
    }
}

static uint32_t write_maps(const dio_world *world, const dio_retained_material *material, dio_texel *out) {
    uint32_t count = 0;
    out[count++] = (dio_texel){.u = {material->key.maps}};
    for (uint32_t left = material->key.maps; left; left &= left - 1) {
        out[count++] = dio_trace_map_record(&world->maps, material, (dio_map_slot)dio_lowest_bit(left));
    }
    return count;
}

// An instance with a colour of its own or a hook has its own copy of the maps' record. Before that come the hook's
// attributes, the last one first, then HOOK_TEXELS, and then the colour.
static dio_status write_own_texels(dio_world *world, placing *job) {
    const dio_retained_surface *surface = job->surface;
    bool is_hooked = dio_hook_number(world, surface);
    dio_hook_attributes attributes = {0};
    if (is_hooked) DIO_TRY(dio_hook_attributes_of(surface->given.hook, surface->given.instances, &attributes));
    dio_texel *next = &world->texels.items[job->maps_texel], own[DIO_MAX_HOOK_ATTRIBUTES];
    for (uint32_t i = 0; i < surface->count; i++) {
        const char *instance = (const char *)dio_world_of(surface, i);
        dio_copy_hook_attributes(&attributes, instance, own);
        for (size_t j = attributes.count; j-- > 0;) *next++ = own[j];
        if (is_hooked) {
            memcpy(next++, &surface->given.hook_values, sizeof *next);
            *next = dio_texel_of(dio_narrow3(job->offset), 0);
            next++->u[3] = i;
        }
        memcpy(next++, instance + surface->color_offset, sizeof *next);
        job->records[i].maps_texel = (uint32_t)(next - world->texels.items);
        next += write_maps(world, surface->material, next);
    }
    job->maps_texel = (uint32_t)(next - world->texels.items);
    return DIO_OK;
}

// Each emitter's chance is its share of the power.
static void list_emitters(dio_world *world) {
    record *records = (record *)world->texels.items;
    const dio_shape *const *shapes = world->surface_shapes.items;
    double total = 0, sum = 0;
    for (size_t i = 0; i < world->instance_count; i++) total += records[i].density;
    for (size_t i = 0, index = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        for (uint32_t j = 0; j < surface->count; j++, index++) {
            if (!(records[index].density > 0)) continue;
            dio_texel *out = &world->texels.items[world->emitter_texel + world->emitter_count++];
            *out = (dio_texel){.u = {(uint32_t)index}};
            sum += records[index].density;
            out->f[1] = (float)(sum / total);
            records[index].density =
                (float)(records[index].density / total / shapes[j % dio_shape_count(&world->shapes, surface)]->area);
        }
        shapes += dio_shape_count(&world->shapes, surface);
    }
}

// With room for the parts.
static uint64_t most_records(const dio_world *world) {
    uint64_t count = world->instance_count;
    return count +
           (count > 1 && count <= DIO_MOST_PARTED_INSTANCES ? DIO_MIN(count * DIO_MOST_PARTS, DIO_PART_BUDGET) : 0);
}

_Static_assert(DIO_MOST_PARTED_INSTANCES <= UINT8_MAX + 1, "part_owners has a byte for each");

// The first part takes the instance's own record, and each of the others a copy.
static void write_parts(dio_world *world, size_t instance, const dio_parts *parts) {
    record *records = (record *)world->texels.items;
    dio_mat4 matrix = DIO_MAT4_IDENTITY;
    for (size_t i = 0; i < 12; i++) matrix.m[i % 4 * 4 + i / 4] = records[instance].to_world[i / 4].f[i % 4];
    for (size_t i = 0; i < parts->count; i++) {
        size_t place = i ? world->boxes.count++ : instance;
        if (i) world->part_owners[place - world->instance_count] = (uint8_t)instance;
        records[place] = records[instance];
        records[place].root = parts->items[i].root;
        world->boxes.items[place] = padded(dio_bounds_transform(parts->items[i].bounds, &matrix));
    }
}

static void part_instances(dio_world *world, bool chooses) {
    const record *records = (const record *)world->texels.items;
    const dio_shape *const *shapes = world->surface_shapes.items;
    size_t count = (size_t)world->instance_count, room = (size_t)most_records(world);
    if (room == count) return;
    for (size_t i = 0; chooses && i < count; i++) world->is_parted[i] = dio_is_entangled(world->boxes.items, count, i);
    for (size_t i = 0, index = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        for (uint32_t j = 0; j < surface->count; j++, index++) {
            const dio_parts *parts = &shapes[0]->parts;
            bool fits = world->boxes.count + parts->count <= room && records[index].root != DIO_BVH_NOTHING;
            if (world->is_parted[index] && fits) write_parts(world, index, parts);
        }
        shapes += dio_shape_count(&world->shapes, surface);
    }
}

static uint64_t most_attributes(const dio_retained_surface *surface) {
    return DIO_MIN((surface->world_stride - sizeof(dio_mat4)) / sizeof(float), DIO_MAX_HOOK_ATTRIBUTES);
}

static uint64_t most_texels(const dio_world *world) {
    uint64_t count = most_records(world) * RECORD_TEXELS;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        uint64_t of_maps = 1 + (uint64_t)dio_count_bits(surface->material->key.maps);
        uint64_t of_hook = dio_hook_number(world, surface) ? most_attributes(surface) + HOOK_TEXELS : 0;
        count += of_maps + (surface->color_offset || of_hook ? surface->count * (of_hook + 1 + of_maps) : 0);
        if (dio_emission_of(surface) > 0) count += surface->count;
    }
    return count;
}

dio_status dio_world_write_records(dio_world *world, const dio_render_call *call, bool has_changed) {
    uint64_t most = most_texels(world);
    DIO_TRY(dio_check_storage(call, most, 1, "instances"));
    DIO_TRY(dio_array_reserve(&world->texels, (size_t)most));
    DIO_TRY(dio_array_reserve(&world->boxes, (size_t)most_records(world)));
    world->boxes.count = (size_t)world->instance_count;
    placing job = {.world = world,
                   .shapes = world->surface_shapes.items,
                   .maps_texel = (uint32_t)most_records(world) * RECORD_TEXELS,
                   .records = (record *)world->texels.items,
                   .boxes = world->boxes.items};
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = job.surface = world->surfaces.items[i];
        dio_dvec3 origin = surface->given.origin;
        job.offset = (dio_dvec3){origin.x - world->anchor.x, origin.y - world->anchor.y, origin.z - world->anchor.z};
        dio_parallel_for(surface->count, GRAIN, place_instances, &job);
        job.maps_texel += write_maps(world, surface->material, &world->texels.items[job.maps_texel]);
        if (surface->color_offset || dio_hook_number(world, surface)) DIO_TRY(write_own_texels(world, &job));
        job.shapes += dio_shape_count(&world->shapes, surface);
        job.records += surface->count;
        job.boxes += surface->count;
    }
    world->emitter_texel = job.maps_texel;
    world->emitter_count = 0;
    if (world->features.has_emitters) list_emitters(world);
    part_instances(world, has_changed);
    dio_range all = {0, world->emitter_texel + world->emitter_count};
    return dio_storage_write(&world->records, call, all, world->texels.items);
}
