#include "base/file.h"

#include "base/draft.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static dio_status system_failure(const char *path, const char *action, int error_number) {
    char reason[128] = "";
    strerror_r(error_number, reason, sizeof reason);
    return dio_fail(DIO_IO, path, "cannot %s the file: %s", action, reason);
}

static dio_status read_open_file(int file, const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    struct stat about;
    if (fstat(file, &about) != 0) return system_failure(path, "read", errno);
    if (S_ISDIR(about.st_mode)) return system_failure(path, "read", EISDIR);
    if (!S_ISREG(about.st_mode)) return dio_fail(DIO_IO, path, "is not a regular file");
    if ((uint64_t)about.st_size > max_size) {
        return dio_fail(DIO_LIMIT, path, "the file has %lld bytes; the limit is %zu", (long long)about.st_size,
                        max_size);
    }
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
            return system_failure(path, "read", error_number);
        }
    }
    bytes[done] = '\0';
    *out_bytes = bytes;
    *out_size = done;
    return DIO_OK;
}

dio_status dio_read_file(const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return system_failure(path, "open", errno);
    dio_status status = read_open_file(file, path, max_size, out_bytes, out_size);
    close(file);
    return status;
}

dio_status dio_write_file(const char *path, const void *bytes, size_t size) {
    static atomic_uint serial;
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode)) {
        // Renaming would replace a device or a pipe with a plain file.
        return dio_fail(DIO_IO, path, "cannot write the file: something that is not a regular file has that name");
    }
    const char *slash = strrchr(path, '/');
    dio_text draft = {0};
    dio_text_append(&draft, path, slash ? (size_t)(slash + 1 - path) : 0);
    // The name's hash keeps apart machines that share a folder, whose process ids may be equal.
    dio_text_print(&draft, ".diorama-%llx-%ld-%u.part", (unsigned long long)dio_hash(0, path, strlen(path)),
                   (long)getpid(), atomic_fetch_add(&serial, 1));
    int error_number = draft.status ? 0 : dio_write_through_draft(draft.chars, path, bytes, size);
    dio_free(draft.chars);
    return error_number ? system_failure(path, "write", error_number) : draft.status;
}
