#include "base/error.h"

#include "base/platform/thread.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct status_row {
    dio_status status;
    const char *code;
    const char *fix;
} status_row;

#define STATUS_ROW(name, value, code, fix) {DIO_##name, code, fix},
static const status_row status_rows[] = {DIO_STATUS_LIST(STATUS_ROW)};

static _Thread_local dio_saved_error thread_error;
static _Thread_local dio_error thread_error_view;
static _Thread_local unsigned mute_depth;

static dio_mutex listener_lock = DIO_MUTEX_INIT;
static dio_message_fn listener;
static void *listener_user;

static const status_row *find_status(dio_status status) {
    static const status_row unknown = {DIO_OK, "UNKNOWN", ""};
    for (size_t i = 0; i < DIO_COUNT_OF(status_rows); i++) {
        if (status_rows[i].status == status) return &status_rows[i];
    }
    return &unknown;
}

// The length of the printable UTF-8 character at `text`, or 0 (RFC 3629, section 4, less the C0 and C1 controls).
static size_t printable_length(const unsigned char *text) {
    unsigned lead = text[0];
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7f;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned lowest = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < lowest || text[1] > highest) return 0;
    for (size_t i = 2; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
    }
    return length;
}

// Messages quote names from files, and programs print them: they must not carry terminal escapes or broken UTF-8.
static void make_printable(char *text) {
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0) *text = '?';
        text += length ? length : 1;
    }
}

static void compose(dio_saved_error *out, dio_status status, const char *path, const char *fix, const char *format,
                    va_list arguments) {
    out->status = status;
    snprintf(out->path.text, sizeof out->path.text, "%s", path ? path : "");
    snprintf(out->fix, sizeof out->fix, "%s", fix ? fix : find_status(status)->fix);
    dio_format_text(out->message, sizeof out->message, format, arguments);
    make_printable(out->path.text);
    make_printable(out->message);
    make_printable(out->fix);
}

static dio_error view_of(const dio_saved_error *error) {
    return (dio_error){error->status, dio_status_code(error->status), error->path.text, error->message, error->fix};
}

static void tell_listener(dio_severity severity, const dio_saved_error *error) {
    dio_mutex_lock(&listener_lock);
    dio_message_fn callback = listener;
    void *user = listener_user;
    dio_mutex_unlock(&listener_lock);
    dio_error view = view_of(error);
    if (callback) callback(severity, &view, user);
}

void dio_raise(dio_status status, const char *path, const char *fix, const char *format, ...) {
    dio_saved_error error;
    va_list arguments;
    va_start(arguments, format);
    compose(&error, status, path, fix, format, arguments);
    va_end(arguments);
    dio_restore_error(&error);
    if (mute_depth == 0) tell_listener(DIO_SEVERITY_ERROR, &error);
}

void dio_warn(dio_status status, const char *path, const char *format, ...) {
    dio_saved_error warning;
    va_list arguments;
    va_start(arguments, format);
    compose(&warning, status, path, NULL, format, arguments);
    va_end(arguments);
    tell_listener(DIO_SEVERITY_WARNING, &warning);
}

dio_path_text dio_format_path(const char *format, ...) {
    dio_path_text path;
    va_list arguments;
    va_start(arguments, format);
    dio_format_text(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

void dio_save_error(dio_saved_error *out) {
    *out = thread_error;
}

dio_status dio_restore_error(const dio_saved_error *saved) {
    thread_error = *saved;
    thread_error_view = view_of(&thread_error);
    return saved->status;
}

void dio_mute_errors(void) {
    mute_depth++;
}

void dio_unmute_errors(void) {
    mute_depth--;
}

const dio_error *dio_last_error(void) {
    thread_error_view = view_of(&thread_error);
    return &thread_error_view;
}

const char *dio_status_code(dio_status status) {
    return find_status(status)->code;
}

void dio_set_message_callback(dio_message_fn callback, void *user) {
    dio_mutex_lock(&listener_lock);
    listener = callback;
    listener_user = user;
    dio_mutex_unlock(&listener_lock);
}
