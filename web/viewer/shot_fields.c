#include "shot_fields.h"

#include <string.h>

typedef enum field_type { FIELD_INTEGER, FIELD_REAL, FIELD_SWITCH, FIELD_POINT } field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
} field;

// clang-format off
#define FIELD(name) {#name, offsetof(dio_shot, name), _Generic(((dio_shot *)0)->name, \
    double: FIELD_REAL, bool: FIELD_SWITCH, dio_dvec3: FIELD_POINT, default: FIELD_INTEGER)}

static const field fields[] = {
    FIELD(width), FIELD(height), FIELD(method), FIELD(samples),
    FIELD(background), FIELD(background_hex), FIELD(glass_shows_environment),
    FIELD(tone_map), FIELD(exposure), FIELD(bloom), FIELD(ground), FIELD(double_sided),
    FIELD(eye), FIELD(target), FIELD(up), FIELD(azimuth), FIELD(elevation), FIELD(fov), FIELD(ortho_height),
    FIELD(near_plane), FIELD(far_plane), FIELD(camera), FIELD(frame_all),
    FIELD(environment_intensity), FIELD(environment_rotation), FIELD(lights), FIELD(shadows), FIELD(ambient_occlusion),
    FIELD(seed), FIELD(bounces), FIELD(denoise), FIELD(indirect_limit), FIELD(aperture), FIELD(focus),
    FIELD(scene), FIELD(variant), FIELD(animation), FIELD(time), FIELD(clay), FIELD(point_size),
};
// clang-format on

bool set_shot_field(dio_shot *shot, const char *name, dio_dvec3 value) {
    for (const field *row = fields; row < fields + sizeof fields / sizeof *fields; row++) {
        if (strcmp(row->name, name) != 0) continue;
        void *place = (char *)shot + row->offset;
        switch (row->type) {
        case FIELD_INTEGER: *(uint32_t *)place = (uint32_t)(int64_t)value.x; break; // -1 is DIO_NO_INDEX
        case FIELD_REAL: *(double *)place = value.x; break;
        case FIELD_SWITCH: *(bool *)place = value.x != 0; break;
        case FIELD_POINT: *(dio_dvec3 *)place = value; break;
        }
        return true;
    }
    return false;
}
