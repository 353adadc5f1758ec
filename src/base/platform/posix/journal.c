// A journal uses two record locks, which also work over NFS and end with their process. The one on byte 0 is
// exclusive, and is the journal's lock. Every process that has the journal open shares the one on byte 1.
#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/posix/descriptor.h"

#include <diorama/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_BYTE = 0, PRESENCE_BYTE = 1 };

typedef struct journal_state {
    char *path;
    int file; // -1 when closed
    bool is_locked;
} journal_state;

static const dio_kind journal_kind = {"journal"};

static struct flock lock_on(off_t byte, short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

// Any other failure means that the file system has no locks.
static void set_lock(int file, off_t byte, short type) {
    struct flock lock = lock_on(byte, type);
    while (fcntl(file, F_SETLKW, &lock) != 0 && errno == EINTR) continue;
}

static bool still_has_its_name(const journal_state *state) {
    struct stat opened, named;
    return fstat(state->file, &opened) == 0 && stat(state->path, &named) == 0 && opened.st_ino == named.st_ino;
}

// While this process waits, the holder may rewrite the journal, which puts another file under its name.
static dio_status open_and_lock(journal_state *state) {
    for (;;) {
        if (state->file < 0) state->file = open(state->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
        if (state->file < 0) return dio_system_failure(state->path, "open the file", errno);
        set_lock(state->file, LOCK_BYTE, F_WRLCK);
        if (still_has_its_name(state)) break;
        close(state->file);
        state->file = -1;
    }
    set_lock(state->file, PRESENCE_BYTE, F_RDLCK);
    state->is_locked = true;
    return DIO_OK;
}

static void release(journal_state *state) {
    if (state->file >= 0) close(state->file);
    dio_free(state->path);
    dio_free(state);
}

dio_status dio_journal_open(const char *path, dio_journal *out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    journal_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    *state = (journal_state){.path = dio_duplicate_string(path), .file = -1};
    dio_status status = state->path ? open_and_lock(state) : DIO_OUT_OF_MEMORY;
    if (!status) status = dio_handle_create(&journal_kind, state, &out->id);
    if (status) {
        release(state);
        return status;
    }
    dio_journal_unlock(*out);
    return DIO_OK;
}

void dio_journal_close(dio_journal journal) {
    journal_state *state = dio_handle_destroy(&journal_kind, journal.id);
    if (state) release(state);
}

dio_status dio_journal_lock(dio_journal journal) {
    journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    return state ? open_and_lock(state) : DIO_HANDLE;
}

void dio_journal_unlock(dio_journal journal) {
    journal_state *state = dio_handle_find(&journal_kind, journal.id);
    if (!state || !state->is_locked) return;
    set_lock(state->file, LOCK_BYTE, F_UNLCK);
    state->is_locked = false;
}

bool dio_journal_is_alone(dio_journal journal) {
    const journal_state *state = dio_handle_find(&journal_kind, journal.id);
    struct flock other = lock_on(PRESENCE_BYTE, F_WRLCK);
    return state && fcntl(state->file, F_GETLK, &other) == 0 && other.l_type == F_UNLCK;
}

dio_status dio_journal_read(dio_journal journal, char **out_bytes, size_t *out_size) {
    const journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    return dio_read_descriptor(state->file, state->path, PTRDIFF_MAX, out_bytes, out_size);
}

dio_status dio_journal_append(dio_journal journal, const void *bytes, size_t size) {
    const journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    if (size) DIO_REQUIRE(bytes);
    int error_number = dio_write_descriptor(state->file, bytes, size);
    return error_number ? dio_system_failure(state->path, "write the file", error_number) : DIO_OK;
}

dio_status dio_journal_rewrite(dio_journal journal, const void *bytes, size_t size) {
    journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    if (!state->is_locked || !dio_journal_is_alone(journal)) {
        return dio_fail(DIO_STATE, state->path, "only a process that is alone and holds the lock may rewrite it");
    }
    char *target = NULL; // a link to the journal stays one
    DIO_TRY(dio_resolve_path(state->path, &target));
    dio_status status = dio_write_file(target, bytes, size);
    dio_free(target);
    return status ? status : open_and_lock(state);
}
