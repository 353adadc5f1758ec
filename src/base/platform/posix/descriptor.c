#include "base/platform/posix/descriptor.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void dio_raise_system(const char *path, const char *action, int error_number) {
    char reason[128] = "";
    strerror_r(error_number, reason, sizeof reason);
    dio_raise(DIO_IO, path, NULL, "cannot %s: %s", action, reason);
}

dio_status dio_read_descriptor(int file, const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    struct stat about;
    if (fstat(file, &about) != 0) return dio_system_failure(path, "read the file", errno);
    if (S_ISDIR(about.st_mode)) return dio_system_failure(path, "read the file", EISDIR);
    if (!S_ISREG(about.st_mode)) return dio_fail(DIO_IO, path, "is not a regular file");
    if ((uint64_t)about.st_size > max_size) {
        return dio_fail(DIO_LIMIT, path, "the file has %lld bytes; the limit is %zu", (long long)about.st_size,
                        max_size);
    }
    if (lseek(file, 0, SEEK_SET) != 0) return dio_system_failure(path, "read the file", errno);
    size_t size = (size_t)about.st_size, done = 0;
    char *bytes = dio_allocate_raw(size + 1, 1);
    if (!bytes) return DIO_OUT_OF_MEMORY;
    while (done < size) {
        ssize_t got = read(file, bytes + done, size - done);
        if (got == 0) break; // it shrank meanwhile
        if (got > 0) done += (size_t)got;
        if (got < 0 && errno != EINTR) {
            int error_number = errno;
            dio_free(bytes);
            return dio_system_failure(path, "read the file", error_number);
        }
    }
    bytes[done] = '\0';
    *out_bytes = bytes;
    *out_size = done;
    return DIO_OK;
}

int dio_write_descriptor(int file, const void *bytes, size_t size) {
    for (const char *rest = bytes; size;) {
        ssize_t written = write(file, rest, size);
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) rest += written, size -= (size_t)written;
    }
    return 0;
}
