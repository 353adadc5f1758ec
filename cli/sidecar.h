// The JSON beside a picture, which tells its camera. Given to --views, it makes the same picture again.
#pragma once

#include "views.h"

// `camera` is what viewpoint_to_camera made of the view. The caller releases the result.
json_t *describe_view(const listed_view *shot, const dio_camera *camera);

typedef enum sidecar_origin {
    SIDECAR_FOREIGN,  // other JSON, or a file that is missing or cannot be read
    SIDECAR_NOT_JSON, // such as one that was cut short
    SIDECAR_UNSIGNED, // a sidecar of version 1, which has no "software"
    SIDECAR_SIGNED,
} sidecar_origin;

sidecar_origin sidecar_origin_of(const char *path);
