#include "base/memory.h"
#include "base/platform/paths.h"
#include "base/platform/posix/descriptor.h"

#include <diorama/platform.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

dio_status dio_create_one_folder(const char *path) {
    if (mkdir(path, 0777) == 0) return DIO_OK;
    int error_number = errno;
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode)) return DIO_OK;
    return dio_system_failure(path, "make the folder", error_number == EEXIST ? ENOTDIR : error_number);
}

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

dio_status dio_list_folder(const char *path, dio_folder_entry_fn visit, void *user) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(visit);
    struct dirent **entries;
    int count = scandir(path, &entries, is_real_entry, by_name);
    if (count < 0) return dio_system_failure(path, "list the folder", errno);
    for (int i = 0; i < count; i++) {
        visit(entries[i]->d_name, user);
        free(entries[i]);
    }
    free(entries);
    return DIO_OK;
}

dio_status dio_resolve_path(const char *path, char **out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return dio_system_failure(path, "resolve the path", errno);
    char *copy = dio_duplicate_string(resolved);
    if (!copy) return DIO_OUT_OF_MEMORY;
    *out = copy;
    return DIO_OK;
}
