#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE
#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// These return 0 or an errno value.

static int fill(int file, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) bytes += written, size -= (size_t)written;
    }
    return 0;
}

static int close_after(int file, int error_number) {
    return close(file) != 0 && !error_number ? errno : error_number;
}

static int write_named(const char *draft, const void *bytes, size_t size) {
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file < 0 ? errno : close_after(file, fill(file, bytes, size));
}

// The file gets its name only once it is whole, so that a kill leaves nothing behind. ENOTSUP where that cannot be
// done, as on NFS or without /proc.
static int write_then_name(const char *draft, const void *bytes, size_t size) {
#if defined O_TMPFILE && defined __linux__
    char folder[PATH_MAX], link[32];
    const char *slash = strrchr(draft, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - draft) : 0, draft);
    int file = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (file < 0) return ENOTSUP;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    int error_number = fill(file, bytes, size);
    if (!error_number && linkat(AT_FDCWD, link, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) != 0) error_number = ENOTSUP;
    return close_after(file, error_number);
#else
    (void)draft, (void)bytes, (void)size;
    return ENOTSUP;
#endif
}

int dio_write_through_draft(const char *draft, const char *path, const void *bytes, size_t size) {
    unlink(draft); // a killed process with the same id may have left one
    int error_number = write_then_name(draft, bytes, size);
    if (error_number == ENOTSUP) error_number = write_named(draft, bytes, size);
    if (!error_number && rename(draft, path) != 0) error_number = errno;
    if (error_number) unlink(draft);
    return error_number;
}
