#include "render/passes/indirect/changes.h"

#include "base/error.h"

// Thirty frames after a change, less than a hundredth of the old light is left. A character changes little of a
// place's.
enum { FRAMES_TO_FORGET = 28, WITH_CHARACTERS = 14, LONGEST_HISTORY = 128 };

// In radians from one frame to the next. A sky's sun that is slower changes the light as little as a character does.
static const float slow_sun = 0.002F;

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
    const dio_sun *sun = &environment->sun;
    uint64_t sky = dio_hash(dio_texture_version(environment->specular), &environment->sky, sizeof environment->sky);
    sky = dio_hash(sky, &sun->direction, sizeof sun->direction);
    uint64_t words[] = {environment->specular.id, sun->is_in_no_texture ? 0 : sky, surfaces->rigid, surfaces->maps,
                        surfaces->looks};
    uint64_t hash = dio_hash(dio_hash(0, words, sizeof words), &environment->sky.intensity, sizeof(float));
    uint64_t slow_hash = dio_hash(surfaces->placements, &sky, sizeof sky);
    DIO_TRY(hash_lights(&view->given->scene, &hash));
    bool is_steady =
        hash == changes->hash && !is_new && dio_length3(dio_sub3(sun->direction, changes->sun_direction)) < slow_sun;
    changes->steady_frames = is_steady ? DIO_MIN(changes->steady_frames + 1, FRAMES_TO_FORGET) : 0;
    uint32_t longest = slow_hash == changes->slow_hash ? LONGEST_HISTORY : WITH_CHARACTERS;
    changes->history =
        changes->steady_frames < FRAMES_TO_FORGET ? DIO_SHORTEST_LIGHT_HISTORY : DIO_MIN(changes->history + 1, longest);
    changes->hash = hash;
    changes->slow_hash = slow_hash;
    changes->sun_direction = sun->direction;
    *out = changes->history;
    return DIO_OK;
}
