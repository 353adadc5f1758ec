// Preloaded into the command: reading a file named "crashes" kills the process, and "hangs" never returns. A folder
// named "full" has room for a few bytes of each file. Once a file with $SWAP_AFTER in its path has been read or
// written, $SWAP_FROM is renamed to $SWAP_TO.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for syscall
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_in_path(int file, const char *part) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, part);
}

static ssize_t swap_after(int file, ssize_t transferred) {
    const char *trigger = getenv("SWAP_AFTER"), *from = getenv("SWAP_FROM"), *to = getenv("SWAP_TO");
    if (transferred > 0 && trigger && from && to && has_in_path(file, trigger)) rename(from, to);
    return transferred;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
__attribute__((visibility("default"))) ssize_t read(int file, void *bytes, size_t size) {
    if (has_in_path(file, "/crashes.")) abort();
    while (has_in_path(file, "/hangs.")) pause();
    return swap_after(file, syscall(SYS_read, file, bytes, size));
}

__attribute__((visibility("default"))) ssize_t write(int file, const void *bytes, size_t size) {
    if (!has_in_path(file, "/full/")) return swap_after(file, syscall(SYS_write, file, bytes, size));
    if (lseek(file, 0, SEEK_CUR) == 0) return syscall(SYS_write, file, bytes, size / 2);
    errno = ENOSPC;
    return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
