// The filtered environments of one device: the built-in light, and the panoramas that shots have named lately.
#pragma once

#include <diorama/studio.h>

enum { DIO_KEPT_ENVIRONMENTS = 4 };

typedef struct dio_kept_environment {
    dio_image panorama; // null for the built-in light
    dio_environment filtered;
    uint64_t last_use; // 0 in an empty slot
} dio_kept_environment;

// Starts zeroed.
typedef struct dio_environments {
    dio_kept_environment kept[DIO_KEPT_ENVIRONMENTS];
    uint64_t uses;
} dio_environments;

// The shot's environment, with its intensity and up. It is incomplete if the shot has none. Its textures last
// until the next call.
dio_status dio_environment_of_shot(dio_environments *self, dio_gpu gpu, const dio_shot *shot, dio_environment *out);

void dio_environments_release(dio_environments *self);
