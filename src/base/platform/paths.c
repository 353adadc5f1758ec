#include "base/platform/paths.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"

#include <stdatomic.h>
#include <string.h>

#ifdef _WIN32
static const bool is_windows = true;
static const char separators[] = "/\\";
#else
static const bool is_windows = false;
static const char separators[] = "/";
#endif

// ---- Text ----

static bool is_separator(char c) {
    return c && strchr(separators, c);
}

static const char *after_part(const char *at) {
    at += strcspn(at, separators);
    return at + (*at != '\0');
}

static bool has_drive(const char *path) {
    return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

size_t dio_path_root_length(const char *path) {
    if (!path) return 0;
    if (is_windows && has_drive(path)) return 2 + (size_t)is_separator(path[2]);
    if (!is_windows || !is_separator(path[0]) || !is_separator(path[1])) return is_separator(*path);
    // A server and its share. In \\?\C:\, the question mark and the drive stand in their places.
    const char *share = after_part(path + 2), *rest = after_part(share);
    bool is_long_unc = path[2] == '?' && dio_same_ignoring_case(share, "UNC", 3) && is_separator(share[3]);
    return (size_t)((is_long_unc ? after_part(after_part(rest)) : rest) - path);
}

void dio_path_use_slashes(char *path) {
    for (; path && *path; path++) {
        if (is_separator(*path)) *path = '/';
    }
}

// Windows takes NUL.png and "con .txt" for devices too: Microsoft, "Naming Files, Paths, and Namespaces".
static bool is_device_name(const char *name, size_t length) {
    static const char *const plain[] = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"};
    size_t stem = DIO_MIN(strcspn(name, "."), length);
    while (stem && name[stem - 1] == ' ') stem--;
    for (size_t i = 0; i < DIO_COUNT_OF(plain); i++) {
        if (stem == strlen(plain[i]) && dio_same_ignoring_case(name, plain[i], stem)) return true;
    }
    if (!dio_same_ignoring_case(name, "COM", 3) && !dio_same_ignoring_case(name, "LPT", 3)) return false;
    bool is_superscript = stem == 5 && name[3] == '\xC2' && strchr("\xB9\xB2\xB3", name[4]);
    return is_superscript || (stem == 4 && name[3] >= '1' && name[3] <= '9');
}

// A colon names a stream within a file. Dots and spaces at the end are dropped, so ".. " would lead upwards.
static bool is_reserved(const char *name, size_t length) {
    bool is_step = length <= 2 && strspn(name, ".") >= length;
    return !is_step &&
           (strcspn(name, ":<>\"|?*") < length || strspn(name, ". ") >= length || is_device_name(name, length));
}

bool dio_path_has_reserved_name(const char *path) {
    if (!is_windows || !path) return false;
    for (const char *at = path + dio_path_root_length(path); *at; at = after_part(at)) {
        if (is_reserved(at, strcspn(at, separators))) return true;
    }
    return false;
}

const char *dio_name_in_path(const char *path) {
    const char *start = path + dio_path_root_length(path), *name = start + strlen(start);
    while (name > start && !is_separator(name[-1])) name--;
    return name;
}

// ---- Files and folders ----

dio_status dio_name_temporary(const char *path, uint64_t process_id, char **out) {
    static atomic_uint serial;
    dio_text name = {0};
    dio_text_append(&name, path, (size_t)(dio_name_in_path(path) - path));
    // The path's hash keeps apart machines that share a folder, whose process ids may be equal.
    dio_text_print(&name, ".diorama-%llx-%llu-%u.part", (unsigned long long)dio_hash(0, path, strlen(path)),
                   (unsigned long long)process_id, atomic_fetch_add(&serial, 1));
    if (name.status) dio_free(name.chars);
    if (!name.status) *out = name.chars;
    return name.status;
}

dio_status dio_fail_name_is_taken(const char *path) {
    return dio_fail_with_fix(DIO_STATE, path, "Choose another name.", "cannot create the file: the name is taken");
}

// Renaming would replace a device or a pipe with a plain file.
dio_status dio_fail_not_replaceable(const char *path) {
    return dio_fail(DIO_IO, path, "cannot write the file: something that is not a regular file has that name");
}

dio_status dio_create_folder(const char *path) {
    DIO_REQUIRE(path);
    char *copy = dio_duplicate_string(path);
    if (!copy) return DIO_OUT_OF_MEMORY;
    dio_status status = DIO_OK;
    for (char *end = copy + dio_path_root_length(copy); !status && (end = strpbrk(end, separators)); *end++ = '/') {
        *end = '\0';
        status = dio_create_one_folder(copy);
    }
    dio_free(copy);
    return status ? status : dio_create_one_folder(path);
}
