#include "render/scene/stand_ins.h"

#include "base/error.h"
#include "base/options.h"
#include "render/input/descriptors.h"
#include "render/scene/collections.h"

static const dio_mat4 identity = DIO_MAT4_IDENTITY;

uint64_t dio_stand_in_scene_id(uint64_t scene_id) {
    return dio_hash(1, &scene_id, sizeof scene_id);
}

static dio_status read_surface(const dio_scene *scene, size_t index, dio_surface *out, dio_particles *out_particles) {
    *out_particles = dio_particles_defaults();
    DIO_TRY(dio_read_surface(scene, index, out));
    return dio_read_options(out_particles, out->particles, "particles");
}

static bool shows_nothing(const dio_surface *surface, const dio_particles *particles) {
    if (particles->buffer.id) {
        return (!surface->visible || !particles->count) && dio_buffer_size(particles->buffer) >= sizeof(dio_particle);
    }
    return !surface->visible || (!surface->transform_count && !dio_instances_count(surface->instances));
}

dio_status dio_needs_stand_ins(const dio_scene *scene, bool *out) {
    *out = false;
    for (size_t i = 0; i < scene->surface_count && !*out; i++) {
        dio_surface surface;
        dio_particles particles;
        DIO_TRY(read_surface(scene, i, &surface, &particles));
        *out = shows_nothing(&surface, &particles);
    }
    return DIO_OK;
}

// ---- One instance ----

static dio_status create_collection_like(dio_instances source, uint32_t capacity, dio_arena *arena,
                                         dio_instances *out) {
    static const uint32_t zeros[4] = {0};
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(source, &view));
    dio_instance_attribute *attributes = dio_arena_allocate(arena, view.field_count + 1, sizeof *attributes);
    if (!attributes) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < view.field_count; i++) {
        attributes[i] = (dio_instance_attribute){view.fields[i].name, view.fields[i].format, zeros};
    }
    DIO_TRY(dio_instances_create(capacity, attributes, view.field_count, out));
    return dio_instances_add(*out, NULL, 0, NULL);
}

static dio_status with_own_collection(dio_stand_ins *s, dio_surface surface, uint32_t capacity, dio_surface *out) {
    uint64_t key = dio_hash(capacity, &surface.instances, sizeof surface.instances);
    dio_instances *collection = dio_table_get_or_add(&s->collections, key, sizeof *collection);
    if (!collection) return DIO_OUT_OF_MEMORY;
    if (!collection->id) DIO_TRY(create_collection_like(surface.instances, capacity, &s->arena, collection));
    *out = surface;
    out->instances = *collection;
    return DIO_OK;
}

// The caller's arrays may hold no pose at all.
static dio_status give_rest_pose(dio_arena *arena, dio_surface *surface) {
    dio_mat4 *joints = dio_arena_allocate(arena, surface->joint_count + 1, sizeof *joints);
    float *weights = dio_arena_allocate(arena, surface->morph_weight_count + 1, sizeof *weights);
    if (!joints || !weights) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < surface->joint_count; i++) joints[i] = identity;
    surface->joints = joints;
    surface->morph_weights = weights;
    return DIO_OK;
}

static dio_status give_one_particle(dio_arena *arena, dio_surface *surface, const dio_particles *given) {
    dio_particles *particles = dio_arena_allocate(arena, 1, sizeof *particles);
    if (!particles) return DIO_OUT_OF_MEMORY;
    *particles = *given;
    particles->count = 1;
    surface->particles = particles;
    return DIO_OK;
}

// A small collection and a large one are drawn by different pipelines, and the caller's may become either. The second
// stand-in goes after all of the scene's surfaces, so that errors name those by their own places.
static dio_status stand_in_for(dio_stand_ins *s, size_t index, const dio_particles *particles) {
    dio_surface *surface = &s->surfaces.items[index], second;
    surface->visible = true;
    DIO_TRY(give_rest_pose(&s->arena, surface));
    if (particles->buffer.id) return give_one_particle(&s->arena, surface, particles);
    if (!surface->instances.id) {
        surface->transforms = &identity, surface->transform_count = 1, surface->transforms_version = 0;
        return DIO_OK;
    }
    DIO_TRY(with_own_collection(s, *surface, DIO_SMALL_COLLECTION + 1, &second));
    DIO_TRY(with_own_collection(s, *surface, 1, surface));
    second.id = 0;
    return dio_array_push(&s->surfaces, second);
}

dio_status dio_add_stand_ins(dio_stand_ins *stand_ins, const dio_surface_list *retained, dio_scene *scene) {
    dio_arena_free(&stand_ins->arena);
    DIO_TRY(dio_array_reserve(&stand_ins->surfaces, scene->surface_count));
    stand_ins->surfaces.count = scene->surface_count;
    stand_ins->idle_renders = 0;
    for (size_t i = 0; i < scene->surface_count; i++) {
        dio_surface *surface = &stand_ins->surfaces.items[i];
        dio_particles particles;
        DIO_TRY(read_surface(scene, i, surface, &particles));
        surface->cull_instances = retained->items[i]->culls_instances;
        surface->lod_error = retained->items[i]->lod_error;
        if (shows_nothing(surface, &particles)) DIO_TRY(stand_in_for(stand_ins, i, &particles));
    }
    scene->id = dio_stand_in_scene_id(scene->id);
    scene->surfaces = stand_ins->surfaces.items;
    scene->surface_count = stand_ins->surfaces.count;
    scene->surface_stride = sizeof(dio_surface);
    scene->surfaces_version = 0; // the stand-ins are made anew each time
    return DIO_OK;
}

static bool free_collection(void *value, void *context) {
    (void)context;
    dio_instances_destroy(*(dio_instances *)value);
    dio_free(value);
    return true;
}

void dio_free_stand_ins(dio_stand_ins *stand_ins) {
    dio_table_remove_if(&stand_ins->collections, free_collection, NULL);
    dio_free(stand_ins->collections.slots);
    dio_free(stand_ins->surfaces.items);
    dio_arena_free(&stand_ins->arena);
}
