#include "render/passes/indirect/changes.h"

#include "base/error.h"

// Thirty frames after a change, less than a hundredth of the old light is left. A character changes little of a
// place's.
enum { FRAMES_TO_FORGET = 28, WITH_CHARACTERS = 14, LONGEST_HISTORY = 128 };

static dio_status hash_lights(const dio_scene *scene, uint64_t *hash) {
    for (size_t i = 0; i < scene->light_count; i++) {
        dio_light light;
        DIO_TRY(dio_read_light(scene, i, &light));
        *hash = dio_hash(*hash, &light, sizeof light);
    }
    return DIO_OK;
}

dio_status dio_choose_light_history(dio_light_changes *changes, const dio_pass_view *view, const dio_world *world,
                                    bool is_new, uint32_t *out) {
    const dio_bound_environment *environment = view->environment;
    const dio_world_hashes *surfaces = &world->hashes;
    uint64_t words[] = {environment->specular.id, dio_texture_version(environment->specular), surfaces->rigid,
                        surfaces->maps, surfaces->looks};
    uint64_t hash = dio_hash(dio_hash(0, words, sizeof words), &environment->sky, sizeof environment->sky);
    DIO_TRY(hash_lights(&view->given->scene, &hash));
    changes->steady_frames =
        hash == changes->hash && !is_new ? DIO_MIN(changes->steady_frames + 1, FRAMES_TO_FORGET) : 0;
    uint32_t longest = surfaces->placements == changes->pose_hash ? LONGEST_HISTORY : WITH_CHARACTERS;
    changes->history =
        changes->steady_frames < FRAMES_TO_FORGET ? DIO_SHORTEST_LIGHT_HISTORY : DIO_MIN(changes->history + 1, longest);
    changes->hash = hash;
    changes->pose_hash = surfaces->placements;
    *out = changes->history;
    return DIO_OK;
}
