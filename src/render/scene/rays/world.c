#include "render/scene/rays/world.h"

#include "base/boxes.h"
#include "base/error.h"
#include "base/platform/clock.h"
#include "base/precise.h"

#include "render/scene/rays/budget.h"

#include <string.h>

// The eye may be this many times further from the anchor than from what it is nearest, at a cost of 6 bits.
static const double anchor_slack = 64;

static const dio_shape no_shape = {.root = DIO_BVH_NOTHING, .is_closed = true};

#define HASH_WORDS(seed, ...) dio_hash(seed, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static dio_status list_surfaces(dio_world *world, const dio_surface_list *all) {
    world->surfaces.count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const dio_retained_surface *surface = all->items[i];
        bool is_held = world->shapes.hooking.programs ? dio_is_path_traced(surface) : dio_is_traced(surface);
        if (is_held) DIO_TRY(dio_array_push(&world->surfaces, surface));
    }
    return DIO_OK;
}

static uint64_t hash_placements(uint64_t hash, const dio_retained_surface *surface) {
    hash = dio_hash(hash, &surface->given.origin, sizeof surface->given.origin);
    return HASH_WORDS(hash, surface->name, surface->moved_at);
}

static uint64_t hash_looks(uint64_t hash, const dio_retained_surface *surface) {
    const dio_retained_material *material = surface->material;
    const dio_material *source = &material->source;
    for (uint32_t left = material->key.maps; left; left &= left - 1) {
        hash = dio_hash(hash, &source->maps[dio_lowest_bit(left)], sizeof(dio_map));
    }
    hash = dio_hash(hash, &source->alpha_mode, sizeof *source - offsetof(dio_material, alpha_mode));
    return HASH_WORDS(hash, material->row.first, surface->given.cast_shadows, surface->given.receive_shadows,
                      surface->given.shadows_only, surface->given.hidden_from_camera, surface->given.hook.id,
                      surface->given.no_decals);
}

static void note_features(dio_trace_features *features, const dio_retained_surface *surface) {
    const dio_material_key *material = &surface->material->key;
    features->has_spheres |= surface->given.is_sphere;
    features->has_ground |= surface->given.shadows_only;
    if (surface->given.shadows_only) return;
    features->layers |= material->layers;
    features->has_tints |= surface->color_offset != 0;
    features->has_unlit |= material->unlit;
    features->has_decals |= surface->key.is_decal;
    if (surface->key.is_decal) return;
    dio_rgb scattered = surface->material->source.multiscatter_color;
    features->has_scattering |= scattered.r > 0 || scattered.g > 0 || scattered.b > 0;
    features->has_emitters |= dio_emission_of(surface) > 0;
    features->has_cover |= material->alpha_mode != DIO_ALPHA_OPAQUE;
}

uint32_t dio_hook_number(const dio_world *world, const dio_retained_surface *surface) {
    for (uint32_t i = 0; surface->given.hook.id && !surface->given.shadows_only && i < world->hooks.count; i++) {
        const dio_hook_use *use = &world->hooks.items[i];
        if (use->hook.id == surface->given.hook.id && use->schema == surface->key.schema) return i + 1;
    }
    return 0;
}

static dio_status note_hook(dio_world *world, const dio_retained_surface *surface, uint64_t *looks) {
    const dio_hook_source *hook = dio_hook_source_of(surface->given.hook);
    const dio_material_key *material = &surface->material->key;
    if (!hook->material_function || surface->given.shadows_only) return DIO_OK;
    if (!dio_hook_number(world, surface)) DIO_TRY(dio_array_push(&world->hooks, dio_hook_use_of(surface)));
    if (world->hooks.count > DIO_MOST_KERNEL_HOOKS) {
        return dio_fail_with_fix(DIO_LIMIT, DIO_PATH("surfaces[%u].hook", surface->index),
                                 "Let surfaces share a hook, and vary it by their hook_values.",
                                 "the path tracer runs at most %d material functions", DIO_MOST_KERNEL_HOOKS);
    }
    dio_trace_features *features = &world->features;
    bool has_holes = !surface->key.is_decal && (material->alpha_mode != DIO_ALPHA_OPAQUE || hook->code.may_discard);
    features->has_hooks = true;
    features->has_cover |= has_holes;
    features->has_hooked_cover |= has_holes || material->layers & DIO_LAYER_TRANSMISSION;
    features->has_hooked_emitters |= dio_emission_of(surface) > 0;
    *looks = dio_hash_hook_input(*looks, &world->shapes.hooking, surface);
    if (surface->given.instances.id) *looks = HASH_WORDS(*looks, surface->given.instances.id, surface->worlds_version);
    return DIO_OK;
}

static dio_status survey(dio_world *world, const dio_render_call *call, const dio_world_needs *needs,
                         dio_trace_stats *stats, dio_world_hashes *out) {
    *out = (dio_world_hashes){1, 1, 1, 1, 1};
    world->features = (dio_trace_features){0};
    world->surface_shapes.count = world->hooks.count = 0;
    world->instance_count = 0;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        for (uint32_t j = 0; j < dio_shape_count(&world->shapes, surface); j++) {
            const dio_shape *shape = &no_shape;
            bool is_left_out =
                dio_is_posed(surface) && dio_distance_to_instance(surface, j, needs->eye) > needs->pose_reach;
            if (!is_left_out) DIO_TRY(dio_shape_for(&world->shapes, call, surface, j, stats, &shape));
            DIO_TRY(dio_array_push(&world->surface_shapes, shape));
            out->placements = HASH_WORDS(out->placements, shape->pose_hash, shape->root, shape->areas_texel);
            world->features.has_open_faces |= dio_may_be_seen_through(surface, shape);
        }
        out->set = HASH_WORDS(out->set, surface->given.mesh.id, surface->mesh->version, surface->count,
                              surface->given.is_sphere, dio_is_moved(&world->shapes, surface));
        out->placements = hash_placements(out->placements, surface);
        if (!dio_is_posed(surface)) {
            out->rigid = HASH_WORDS(hash_placements(out->rigid, surface), surface->given.mesh.id,
                                    surface->mesh->version, surface->count);
        }
        out->maps = dio_hash_maps(out->maps, surface->material);
        out->looks = hash_looks(out->looks, surface);
        note_features(&world->features, surface);
        if (needs->hooking.programs && surface->given.hook.id) DIO_TRY(note_hook(world, surface, &out->looks));
        world->instance_count += surface->count;
    }
    return DIO_OK;
}

static double distance_between(dio_dvec3 a, dio_dvec3 b) {
    return dio_dlength(dio_dsub(a, b));
}

// The middle of the surface that needs the most precision: one that is small and near the eye.
static dio_dvec3 choose_anchor(const dio_world *world, dio_dvec3 eye, bool may_keep) {
    dio_dvec3 best = eye;
    double least = INFINITY;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        dio_bounds bounds = surface->summary.bounds;
        dio_vec3 centre = dio_box_centre(bounds);
        dio_dvec3 origin = surface->given.origin,
                  middle = {origin.x + centre.x, origin.y + centre.y, origin.z + centre.z};
        double reach = distance_between(middle, eye) + dio_length3(dio_sub3(bounds.max, centre));
        if (reach < least) least = reach, best = middle;
    }
    return may_keep && distance_between(world->anchor, eye) <= anchor_slack * least ? world->anchor : best;
}

static dio_status update_tree(dio_world *world, const dio_render_call *call, bool rebuilds) {
    if (rebuilds) DIO_TRY(dio_bvh_build(&world->bvh, world->boxes.items, (uint32_t)world->boxes.count, true));
    dio_storage *trees = &world->shapes.trees;
    DIO_TRY(
        dio_storage_take(trees, call, (uint64_t)world->bvh.nodes.count * DIO_NODE_TEXELS, "triangles", &world->tree));
    DIO_TRY(dio_array_reserve(&world->texels, world->tree.count));
    dio_bvh_fit(&world->bvh, world->boxes.items, world->tree.first, world->texels.items);
    return dio_storage_write(trees, call, world->tree, world->texels.items);
}

static dio_status upload(dio_world *world, const dio_render_call *call, const dio_world_hashes *now,
                         dio_trace_stats *stats) {
    double started = dio_now();
    dio_world_hashes before = world->hashes;
    world->hashes = (dio_world_hashes){0};
    if (world->instance_count) DIO_TRY(dio_world_write_records(world, call, before.set != now->set));
    if (world->instance_count && (before.set != now->set || before.placements != now->placements)) {
        bool rebuilds =
            before.set != now->set || world->boxes.count != world->bvh.order.count || dio_bvh_is_worn(&world->bvh);
        DIO_TRY(update_tree(world, call, rebuilds));
        dio_trace_stage *stage = rebuilds ? &stats->acceleration : &stats->refit;
        stage->node_count++;
        stage->encode_seconds += dio_now() - started;
    }
    world->hashes = *now;
    return DIO_OK;
}

// Sizes are coarse, so that few kernels serve all scenes.
static void size_features(dio_world *world) {
    uint32_t depth = 0;
    for (size_t i = 0; i < world->surface_shapes.count; i++)
        depth = DIO_MAX(depth, world->surface_shapes.items[i]->depth);
    size_t entries = (size_t)(depth + world->bvh.depth) * (DIO_BVH_WIDTH - 1) + 2;
    world->features.stack_size = (uint16_t)dio_round_up(entries, 64);
    world->features.map_arrays = (uint8_t)dio_round_up(world->maps.array_count, 4);
}

// A kernel is compiled for the number of banks, so a scene that fits one of each pays nothing for them.
static dio_status describe_banks(dio_world *world, const dio_render_call *call) {
    enum { FIRST_BINDING = 64 };
    const dio_storage *vertices = &world->shapes.vertices;
    uint32_t of_trees = dio_bank_count(&world->shapes.trees, call), of_vertices = dio_bank_count(vertices, call);
    DIO_TRY(dio_check_storage(call, vertices->ranges.end, 2 + dio_spare_banks(call) - of_trees, "vertices"));
    if (of_trees == world->tree_banks && of_vertices == world->vertex_banks) return DIO_OK;
    dio_text *text = &world->banks_module;
    text->length = world->tree_banks = 0;
    text->status = DIO_OK;
    dio_write_bank_reader(text, "tree", FIRST_BINDING, of_trees, dio_bank_texels(call));
    dio_write_bank_reader(text, "vertex", FIRST_BINDING + DIO_MOST_BANKS, of_vertices, dio_bank_texels(call));
    DIO_TRY(text->status);
    world->tree_banks = of_trees;
    world->vertex_banks = of_vertices;
    return DIO_OK;
}

dio_status dio_world_update(dio_world *world, const dio_render_call *call, const dio_surface_list *surfaces,
                            const dio_world_needs *needs, dio_trace_stats *stats) {
    dio_world_hashes now;
    world->shapes.hooking = needs->hooking;
    world->shapes.mover.surface = NULL;
    dio_shapes_collect(&world->shapes);
    DIO_TRY(list_surfaces(world, surfaces));
    dio_shapes_make_room(&world->shapes, call, world->surfaces.items, world->surfaces.count);
    DIO_TRY(survey(world, call, needs, stats, &now));
    world->anchor = choose_anchor(world, needs->eye, now.set == world->hashes.set);
    now.placements = dio_hash(now.placements, &world->anchor, sizeof world->anchor);
    DIO_TRY(dio_trace_maps_update(&world->maps, call, world->surfaces.items, world->surfaces.count, now.maps));
    if (memcmp(&now, &world->hashes, sizeof now) != 0) DIO_TRY(upload(world, call, &now, stats));
    size_features(world);
    return describe_banks(world, call);
}

void dio_world_free(dio_world *world) {
    dio_shapes_free(&world->shapes);
    dio_trace_maps_free(&world->maps);
    dio_bvh_free(&world->bvh);
    dio_storage_free(&world->records);
    dio_free(world->surfaces.items);
    dio_free(world->surface_shapes.items);
    dio_free(world->banks_module.chars);
    dio_free(world->hooks.items);
    dio_free(world->boxes.items);
    dio_free(world->texels.items);
}
