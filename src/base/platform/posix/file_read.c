// Reading files, and asking about them.
#include "base/platform/posix/descriptor.h"

#include <diorama/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static dio_file_kind kind_of(mode_t mode) {
    return S_ISREG(mode) ? DIO_FILE_REGULAR : S_ISDIR(mode) ? DIO_FILE_FOLDER : DIO_FILE_SPECIAL;
}

static dio_file_info info_of(const struct stat *about, bool is_link) {
#ifdef __APPLE__
    struct timespec modified = about->st_mtimespec, touched = about->st_ctimespec;
#else
    struct timespec modified = about->st_mtim, touched = about->st_ctim;
#endif
    return (dio_file_info){.kind = kind_of(about->st_mode),
                           .is_link = is_link,
                           .volume = (uint64_t)about->st_dev,
                           .number = (uint64_t)about->st_ino,
                           .size = (uint64_t)about->st_size,
                           .modified = {modified.tv_sec, modified.tv_nsec},
                           .touched = {touched.tv_sec, touched.tv_nsec}};
}

dio_status dio_get_file_info(const char *path, dio_file_info *out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    struct stat about;
    int failed = lstat(path, &about);
    const bool is_link = !failed && S_ISLNK(about.st_mode);
    if (is_link) failed = stat(path, &about);
    if (failed) {
        bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
        if (!is_absent) return dio_system_failure(path, "look at the file", errno);
        *out = (dio_file_info){.kind = DIO_FILE_NONE};
        return DIO_OK;
    }
    *out = info_of(&about, is_link);
    return DIO_OK;
}

dio_status dio_get_stream_info(dio_stream stream, dio_file_info *out) {
    DIO_REQUIRE(out);
    struct stat about;
    *out = fstat((int)stream, &about) == 0 ? info_of(&about, false) : (dio_file_info){.kind = DIO_FILE_NONE};
    return DIO_OK;
}

dio_file_time dio_file_time_now(void) {
    struct timespec now = {0};
#if defined CLOCK_REALTIME_COARSE && defined __linux__
    clock_gettime(CLOCK_REALTIME_COARSE, &now); // Linux dates files by this clock, which lags by up to a tick
#else
    clock_gettime(CLOCK_REALTIME, &now);
#endif
    return (dio_file_time){now.tv_sec, now.tv_nsec};
}

dio_status dio_read_file(const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return dio_system_failure(path, "open the file", errno);
    dio_status status = dio_read_descriptor(file, path, max_size, out_bytes, out_size);
    close(file);
    return status;
}

dio_status dio_read_file_part(const char *path, uint64_t offset, void *bytes, size_t size, size_t *out_size) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(bytes);
    DIO_REQUIRE(out_size);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return dio_system_failure(path, "open the file", errno);
    size_t done = 0;
    ssize_t got = 1;
    while (done < size && (got > 0 || (got < 0 && errno == EINTR))) {
        got = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got > 0) done += (size_t)got;
    }
    int error_number = got < 0 ? errno : 0;
    close(file);
    if (error_number) return dio_system_failure(path, "read the file", error_number);
    *out_size = done;
    return DIO_OK;
}
