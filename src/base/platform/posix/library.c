#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr
#include "base/platform/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <link.h>
#endif

dio_library *dio_library_open(const char *name) {
    return dlopen(name, RTLD_LAZY);
}

dio_library *dio_library_open_global(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_GLOBAL);
}

const char *dio_library_error(void) {
    const char *error = dlerror();
    return error ? error : "";
}

dio_library *dio_library_open_loaded(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void dio_library_close(dio_library *library) {
    if (library) dlclose(library);
}

dio_function dio_library_function(dio_library *library, const char *name) {
    void *symbol = library ? dlsym(library, name) : NULL;
    dio_function function = NULL;
    memcpy(&function, &symbol, sizeof function); // ISO C has no cast between the two
    return function;
}

#ifdef __linux__

typedef struct library_search {
    const char *prefix;
    char path[PATH_MAX];
} library_search;

static int match_library(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_search *search = context;
    const char *slash = strrchr(library->dlpi_name, '/');
    bool matches = slash && strncmp(slash + 1, search->prefix, strlen(search->prefix)) == 0;
    return matches && realpath(library->dlpi_name, search->path);
}

bool dio_library_folder(const char *prefix, char *out, size_t size) {
    library_search search = {.prefix = prefix};
    if (!dl_iterate_phdr(match_library, &search)) return false;
    *strrchr(search.path, '/') = '\0';
    return (size_t)snprintf(out, size, "%s", search.path) < size;
}

#else

bool dio_library_folder(const char *prefix, char *out, size_t size) {
    (void)prefix, (void)out, (void)size;
    return false;
}

#endif
