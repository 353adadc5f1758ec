#include "base/platform/environment.h"

#include <stdlib.h>

const char *dio_environment_get(const char *name) {
    return getenv(name);
}

void dio_environment_set_default(const char *name, const char *value) {
    if (!getenv(name)) _putenv_s(name, value);
}
