// Writing a file whole or not at all: the bytes go into a temporary file beside it, which then takes its name.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE
#include "base/platform/paths.h"
#include "base/platform/posix/descriptor.h"

#include <diorama/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct new_file {
    const char *path;
    const void *bytes;
    size_t size;
    bool replaces;   // a file has that name now
    struct stat old; // that file
    char *temporary; // its path
} new_file;

// ---- The temporary file. These return 0 or an errno value. ----

// Until it has the old file's permissions it is private, since those may be narrower than the usual ones.
static mode_t first_mode(const new_file *file) {
    return file->replaces ? 0600 : 0666;
}

// Some file systems have no owners or modes, so a refusal is no error.
static void inherit_permissions(int descriptor, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    bool has_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (!has_group) mode &= ~(mode_t)070 | (mode & 07) << 3; // another group gets no more than everyone had
    fchmod(descriptor, mode);
}

static int fill(int descriptor, const new_file *file) {
    if (file->replaces) inherit_permissions(descriptor, &file->old);
    return dio_write_descriptor(descriptor, file->bytes, file->size);
}

static int close_after(int descriptor, int error_number) {
    return close(descriptor) != 0 && !error_number ? errno : error_number;
}

static int write_named(const new_file *file) {
    int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, first_mode(file));
    return descriptor < 0 ? errno : close_after(descriptor, fill(descriptor, file));
}

// The file gets a name only once it is whole, so that a kill leaves nothing behind. ENOTSUP where that cannot be done,
// as on NFS or without /proc.
static int write_then_name(const new_file *file) {
#if defined O_TMPFILE && defined __linux__
    char folder[PATH_MAX], link[32];
    const char *name = file->temporary, *slash = strrchr(name, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - name) : 0, name);
    int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, first_mode(file));
    if (descriptor < 0) return ENOTSUP;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    int error_number = fill(descriptor, file);
    if (!error_number && linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) error_number = ENOTSUP;
    return close_after(descriptor, error_number);
#else
    (void)file;
    return ENOTSUP;
#endif
}

static int write_temporary(const new_file *file) {
    unlink(file->temporary); // a killed process with the same id may have left one
    int error_number = write_then_name(file);
    return error_number == ENOTSUP ? write_named(file) : error_number;
}

// ---- Giving it its name ----

typedef int (*finish_fn)(const new_file *file);

static int replace(const new_file *file) {
    return rename(file->temporary, file->path) == 0 ? 0 : errno;
}

static int discard(const new_file *file) {
    return unlink(file->temporary) == 0 ? 0 : errno;
}

static int take_free_name(const new_file *file) {
    if (link(file->temporary, file->path) == 0) return discard(file);
    if (errno == EEXIST) return EEXIST;
    // Without hard links, as on FAT, an empty file reserves the name.
    int descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return errno;
    close(descriptor);
    return replace(file);
}

static dio_status write_and_finish(const char *path, const void *bytes, size_t size, finish_fn finish) {
    DIO_REQUIRE(path);
    if (size) DIO_REQUIRE(bytes);
    new_file file = {.path = path, .bytes = bytes, .size = size};
    file.replaces = stat(path, &file.old) == 0;
    if (!file.replaces && errno != ENOENT && errno != ELOOP) return dio_system_failure(path, "write the file", errno);
    if (file.replaces && finish == take_free_name) return dio_fail_name_is_taken(path);
    if (file.replaces && !S_ISREG(file.old.st_mode)) return dio_fail_not_replaceable(path);
    dio_status status = dio_name_temporary(path, (uint64_t)getpid(), &file.temporary);
    int error_number = status ? 0 : write_temporary(&file);
    if (!status && !error_number) error_number = finish(&file);
    if (error_number) unlink(file.temporary);
    dio_free(file.temporary);
    if (error_number == EEXIST && finish == take_free_name) return dio_fail_name_is_taken(path);
    return error_number ? dio_system_failure(path, "write the file", error_number) : status;
}

dio_status dio_write_file(const char *path, const void *bytes, size_t size) {
    return write_and_finish(path, bytes, size, replace);
}

dio_status dio_create_file(const char *path, const void *bytes, size_t size) {
    return write_and_finish(path, bytes, size, take_free_name);
}

dio_status dio_check_writable(const char *path) {
    return write_and_finish(path, NULL, 0, discard);
}

dio_status dio_remove_file(const char *path) {
    DIO_REQUIRE(path);
    return remove(path) == 0 ? DIO_OK : dio_system_failure(path, "remove the file", errno);
}
