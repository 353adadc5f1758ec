#include "batch/path_list.h"

#include "failure.h"
#include "paths.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_LIST = 1 << 30 };           // bytes
static const double poll_interval = 0.002; // seconds
// Most lists come all at once. For this long the first path waits for the others, so that they are planned together.
static const double first_wait = 0.2;

// There is one standard input, and the thread that reads it may still be waiting when the program ends.
static struct {
    dio_os_mutex lock;
    dio_os_thread reader;
    text_buffer unread; // pieces that end in a line feed or a NUL
    bool has_nul, has_ended, has_been_taken;
    int error_number;
    size_t size;
} list;

// ---- Reading, on a thread of its own ----

static void publish(text_buffer *piece, bool has_ended, int error_number) {
    dio_os_mutex_lock(list.lock);
    for (size_t i = 0; i < piece->length; i++) text_push(&list.unread, piece->chars[i]);
    list.has_nul |= piece->length && !piece->chars[piece->length - 1];
    list.size += piece->length;
    list.has_ended = has_ended;
    list.error_number = error_number;
    dio_os_mutex_unlock(list.lock);
    piece->length = 0;
}

static void read_list(void *unused) {
    (void)unused;
    text_buffer piece = {0};
    int byte;
    for (size_t size = 0; size <= LARGEST_LIST && (byte = getchar()) != EOF; size++) {
        text_push(&piece, (char)byte);
        if (!byte || byte == '\n') publish(&piece, false, 0);
    }
    publish(&piece, true, ferror(stdin) ? errno : 0);
    free(piece.chars);
}

// ---- Taking ----

// With the lock. A line feed may be part of a path that a NUL will end.
static size_t whole_length(void) {
    size_t length = list.unread.length;
    while (!list.has_ended && list.has_nul && length && list.unread.chars[length - 1]) length--;
    return length;
}

// Returns with the lock.
static void wait_for_paths(bool waits_for_end) {
    double deadline = INFINITY;
    for (;; dio_os_sleep(poll_interval)) {
        dio_os_mutex_lock(list.lock);
        if (!waits_for_end && whole_length()) {
            deadline = fmin(deadline, dio_os_seconds() + (list.has_been_taken ? 0 : first_wait));
        }
        if (list.has_ended || dio_os_seconds() >= deadline) return;
        dio_os_mutex_unlock(list.lock);
    }
}

static bool check_list(void) {
    const char *text = list.has_been_taken || !list.unread.chars ? "" : list.unread.chars;
    if (list.error_number) return fail("standard input: cannot read it: %s", strerror(list.error_number));
    if (list.size > LARGEST_LIST)
        return fail("standard input: it is longer than the limit of %d MiB", LARGEST_LIST >> 20);
    return (strncmp(text, "\xFF\xFE", 2) != 0 && strncmp(text, "\xFE\xFF", 2) != 0) ||
           fail("standard input is UTF-16: save the list of paths as UTF-8");
}

static void split_list(char *text, size_t size, const char *separators, void (*found)(const char *path, void *context),
                       void *context) {
    for (size_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; at < size;) {
        char *path = text + at;
        size_t length = strcspn(path, separators);
        path[length] = '\0';
        at += length + 1;
        trim_path(path, false);
        if (path[strspn(path, " \t")]) found(path, context);
    }
}

bool take_listed_paths(bool waits_for_end, void (*found)(const char *path, void *context), void *context,
                       bool *out_has_ended) {
    if (!list.lock.id) {
        if (!ok(dio_os_mutex_create(&list.lock))) return false;
        if (dio_os_thread_start(read_list, NULL, &list.reader)) read_list(NULL);
    }
    wait_for_paths(waits_for_end);
    const bool is_usable = check_list();
    const char *separators = list.has_nul ? "" : "\r\n";
    const size_t size = whole_length();
    text_buffer taken = list.unread;
    list.unread = (text_buffer){0};
    for (size_t i = size; i < taken.length; i++) text_push(&list.unread, taken.chars[i]);
    list.has_been_taken = true;
    *out_has_ended = list.has_ended;
    dio_os_mutex_unlock(list.lock);

    if (*out_has_ended) dio_os_thread_join(list.reader);
    if (is_usable && size) split_list(taken.chars, size, separators, found, context);
    free(taken.chars);
    return is_usable;
}
