// The JSON beside a picture, which tells its camera. Given to --views, it makes the same picture again.
#pragma once

#include "options/views.h"
#include "scene/scene.h"

#include <diorama/batch.h>

// The view is as it was drawn, and the projection has the renderer's reversed depth. The caller releases the result.
json_t *describe_view(const dio_shot_view *view, dio_mat4 projection);

// Adds "ids": the node, its name and its instance for each id in the float image.
bool describe_ids(dio_model model, dio_image ids, json_t *sidecar);

// Adds "objects": the pose, boxes and counts of each. With `has_ids`, also "ids", for those that show.
void describe_objects(const composed_scene *scene, const dio_object_truth *objects, bool has_ids, json_t *sidecar);

typedef enum sidecar_origin {
    SIDECAR_FOREIGN,  // other JSON, or a file that is missing or cannot be read
    SIDECAR_NOT_JSON, // such as one that was cut short
    SIDECAR_UNSIGNED, // a sidecar of version 1, which has no "software"
    SIDECAR_SIGNED,
} sidecar_origin;

sidecar_origin sidecar_origin_of(const char *path);
