// A journal's locks are on a hidden file beside it, since Windows cannot always replace a file that is open. Byte 0 is
// the journal's lock. Every process that has the journal open locks one more, at its own id. The last removes the file.
#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/windows/system.h"
#include "base/text.h"

#include <diorama/platform.h>

typedef struct journal_state {
    char *path; // with links resolved, so that all of a journal's names have one lock
    wchar_t *lock_path;
    HANDLE locks;
    bool is_locked;
} journal_state;

static const dio_kind journal_kind = {"journal"};

// A failure to wait for one means that the file system has no locks.
static bool lock_bytes(const journal_state *state, DWORD first, DWORD count, DWORD flags) {
    return LockFileEx(state->locks, LOCKFILE_EXCLUSIVE_LOCK | flags, 0, count, 0, &(OVERLAPPED){.Offset = first});
}

static void unlock_bytes(const journal_state *state, DWORD first, DWORD count) {
    UnlockFileEx(state->locks, 0, count, 0, &(OVERLAPPED){.Offset = first});
}

static bool are_free(const journal_state *state, DWORD first, DWORD count) {
    if (!lock_bytes(state, first, count, LOCKFILE_FAIL_IMMEDIATELY)) return false;
    unlock_bytes(state, first, count);
    return true;
}

static dio_status append(const char *path, const char *action, const void *bytes, size_t size) {
    HANDLE file = NULL;
    DWORD error = 0;
    uint32_t tries = 0;
    do DIO_TRY(dio_open_path(path, FILE_APPEND_DATA | SYNCHRONIZE, OPEN_ALWAYS, &file, &error));
    while (dio_wait_for_file(error, &tries));
    if (!error) error = dio_write_handle(file, bytes, size);
    dio_close_handle(file);
    return error ? dio_system_failure(path, action, error) : DIO_OK;
}

static dio_status open_locks(journal_state *state) {
    dio_text name = {0};
    dio_text_print(&name, "%s.lock", state->path);
    dio_status status = name.status ? name.status : dio_system_path(name.chars, &state->lock_path);
    dio_free(name.chars);
    DIO_TRY(status);
    for (uint32_t tries = 0;;) {
        state->locks = CreateFileW(state->lock_path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                   NULL, OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN, NULL);
        DWORD error = GetLastError();
        if (state->locks != INVALID_HANDLE_VALUE) return DIO_OK;
        if (!dio_wait_for_file(error, &tries)) return dio_system_failure(state->path, "open the file", error);
    }
}

static dio_status join(journal_state *state, const char *path) {
    DIO_TRY(append(path, "open the file", NULL, 0));
    DIO_TRY(dio_resolve_path(path, &state->path));
    DIO_TRY(open_locks(state));
    lock_bytes(state, 0, 1, 0);
    lock_bytes(state, GetCurrentProcessId(), 1, 0);
    unlock_bytes(state, 0, 1);
    return DIO_OK;
}

static void release(journal_state *state) {
    dio_close_handle(state->locks);
    if (state->lock_path) DeleteFileW(state->lock_path); // which fails while another process has it open
    dio_free(state->lock_path);
    dio_free(state->path);
    dio_free(state);
}

dio_status dio_journal_open(const char *path, dio_journal *out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    journal_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    dio_status status = join(state, path);
    if (!status) status = dio_handle_create(&journal_kind, state, &out->id);
    if (status) release(state);
    return status;
}

void dio_journal_close(dio_journal journal) {
    dio_journal_unlock(journal);
    journal_state *state = dio_handle_destroy(&journal_kind, journal.id);
    if (!state) return;
    unlock_bytes(state, GetCurrentProcessId(), 1); // closing would too, but only in the system's own time
    release(state);
}

dio_status dio_journal_lock(dio_journal journal) {
    journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    if (!state->is_locked) lock_bytes(state, 0, 1, 0);
    state->is_locked = true;
    return DIO_OK;
}

void dio_journal_unlock(dio_journal journal) {
    journal_state *state = dio_handle_find(&journal_kind, journal.id);
    if (!state || !state->is_locked) return;
    unlock_bytes(state, 0, 1);
    state->is_locked = false;
}

bool dio_journal_is_alone(dio_journal journal) {
    const journal_state *state = dio_handle_find(&journal_kind, journal.id);
    DWORD own = GetCurrentProcessId();
    return state && are_free(state, 1, own - 1) && are_free(state, own + 1, MAXDWORD - own);
}

dio_status dio_journal_read(dio_journal journal, char **out_bytes, size_t *out_size) {
    const journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    return state ? dio_read_file(state->path, PTRDIFF_MAX, out_bytes, out_size) : DIO_HANDLE;
}

dio_status dio_journal_append(dio_journal journal, const void *bytes, size_t size) {
    const journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    if (size) DIO_REQUIRE(bytes);
    return append(state->path, "write the file", bytes, size);
}

dio_status dio_journal_rewrite(dio_journal journal, const void *bytes, size_t size) {
    const journal_state *state = dio_handle_get(&journal_kind, journal.id, "journal");
    if (!state) return DIO_HANDLE;
    if (!state->is_locked || !dio_journal_is_alone(journal)) {
        return dio_fail(DIO_STATE, state->path, "only a process that is alone and holds the lock may rewrite it");
    }
    return dio_write_file(state->path, bytes, size);
}
