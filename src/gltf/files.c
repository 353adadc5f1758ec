#include "gltf/files.h"

#include <diorama/platform.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_PATH = 4096 };

typedef struct path_buffer {
    char text[LONGEST_PATH];
} path_buffer;

typedef struct known_file {
    gltf_bytes bytes; // NULL for one that is missing
    char path[];
} known_file;

// ---- Reading ----

static dio_status adopt(gltf_loader *loader, void *block, size_t size, gltf_bytes *out) {
    dio_status status = block ? dio_array_push(&loader->blocks, block) : DIO_OUT_OF_MEMORY;
    if (status) {
        dio_free(block);
        return DIO_OUT_OF_MEMORY;
    }
    *out = (gltf_bytes){block, size};
    return DIO_OK;
}

static dio_status read_within(gltf_loader *loader, const char *path, size_t room, gltf_bytes *out) {
    size_t size = 0;
    if (!loader->options.read) {
        char *bytes = NULL;
        DIO_TRY(dio_read_file(path, room, &bytes, &size));
        return adopt(loader, bytes, size, out);
    }
    const void *lent = NULL;
    if (!loader->options.read(path, &lent, &size, loader->options.user) || (size && !lent)) {
        return dio_fail(DIO_IO, path, "the read callback has no such file");
    }
    if (size > room) return dio_fail(DIO_LIMIT, path, "the file has %zu bytes; the limit is %zu", size, room);
    return adopt(loader, dio_duplicate(lent, size, 1), size, out);
}

dio_status dio_gltf_read_file(gltf_loader *loader, const char *path, gltf_bytes *out) {
    uint64_t room = loader->options.max_file_bytes - loader->model->info.file_bytes;
    dio_status status = read_within(loader, path, (size_t)DIO_MIN(room, SIZE_MAX / 2), out);
    if (status == DIO_LIMIT) return dio_fail(status, path, "%s (max_file_bytes)", dio_last_error()->message);
    if (!status) loader->model->info.file_bytes += out->size;
    return status;
}

// ---- Data URIs ----

static int digit_in(const char *digits, char c) {
    const char *found = c ? strchr(digits, c) : NULL;
    return found ? (int)(found - digits) : -1;
}

static int hex_digit(char c) {
    return digit_in("0123456789abcdef", (char)(c >= 'A' && c <= 'F' ? c - 'A' + 'a' : c));
}

// In place; returns the new length. A '%' that starts no escape stands for itself.
static size_t decode_percents(char *text) {
    size_t length = 0;
    for (const char *from = text; *from; from++) {
        int high = *from == '%' ? hex_digit(from[1]) : -1, low = high < 0 ? -1 : hex_digit(from[2]);
        text[length++] = (char)(low < 0 ? *from : high * 16 + low);
        if (low >= 0) from += 2;
    }
    text[length] = '\0';
    return length;
}

// In place (RFC 4648, either alphabet). Padding is optional and white space is skipped.
static dio_status decode_base64(unsigned char *text, size_t *length) {
    enum { SKIP = 64, BAD = 65 };
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char values[256];
    memset(values, BAD, sizeof values);
    for (unsigned char i = 0; i < 64; i++) values[(unsigned char)alphabet[i]] = i;
    values['-'] = values['+'], values['_'] = values['/'];
    values['='] = values[' '] = values['\t'] = values['\r'] = values['\n'] = SKIP;

    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *length; i++) {
        unsigned value = values[text[i]];
        if (value == BAD) return dio_fail(DIO_GLTF_INVALID, "", "the data URI is not base64 at character %zu", i);
        if (value == SKIP) continue;
        bits = bits << 6 | value, bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        text[size++] = (unsigned char)(bits >> bit_count);
    }
    *length = size;
    return DIO_OK;
}

bool dio_gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

// The media type is ignored: exporters get it wrong, and the content tells.
static dio_status decode_data_uri(gltf_loader *loader, const char *uri, gltf_bytes *out) {
    const char *comma = strchr(uri, ',');
    if (!comma) return dio_fail(DIO_GLTF_INVALID, "", "the data URI has no comma before its data");
    char *data = dio_duplicate_string(comma + 1);
    DIO_TRY(adopt(loader, data, 0, out));
    out->size = strchr(data, '%') ? decode_percents(data) : strlen(data);
    bool is_base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return is_base64 ? decode_base64((unsigned char *)data, &out->size) : DIO_OK;
}

// ---- Paths ----

static bool starts_upwards(const char *path) {
    return strncmp(path, "..", 2) == 0 && (path[2] == '/' || path[2] == '\0');
}

// Resolves "." and ".." by the text alone. The current folder becomes "".
static void normalize(char *path) {
    char *start = path + (*path == '/'), *end = start, *fixed = start; // before `fixed` there is only "../"
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        bool goes_up = starts_upwards(part);
        if (goes_up && end > fixed) {
            for (end--; end > fixed && *end != '/';) end--;
        } else if (length > (size_t)(*part == '.') && !(goes_up && start > path)) {
            if (end > start) *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
            if (goes_up) fixed = end;
        }
        part = next;
    }
    *end = '\0';
}

static bool join(const char *folder, const char *name, path_buffer *out) {
    bool stands_alone = *name == '/' || !*folder;
    int length =
        snprintf(out->text, sizeof out->text, "%s%s%s", stands_alone ? "" : folder, stands_alone ? "" : "/", name);
    normalize(out->text);
    return length >= 0 && length < LONGEST_PATH;
}

static bool is_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strcmp(folder, "/") == 0) return *path == '/';
    if (length == 0) return *path != '/' && !starts_upwards(path);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && !starts_upwards(path + length + 1);
}

// Follows symbolic links. False, with errno set, if the path leads nowhere.
static bool resolve(const char *path, path_buffer *out) {
    char *resolved = realpath(*path ? path : ".", NULL);
    if (!resolved) return false;
    bool fits = join("", resolved, out);
    free(resolved);
    errno = ENAMETOOLONG;
    return fits;
}

// Where URIs start, and where they may lead.
typedef struct confines {
    path_buffer folder, root;
} confines;

static dio_status find_folder(const gltf_loader *loader, const char *folder, path_buffer *out) {
    if (loader->options.read ? join("", folder, out) : resolve(folder, out)) return DIO_OK;
    return dio_fail(DIO_IO, "", "there is no folder \"%s\"", folder);
}

static dio_status find_confines(const gltf_loader *loader, confines *out) {
    DIO_TRY(find_folder(loader, loader->folder, &out->folder));
    return find_folder(loader, loader->options.root ? loader->options.root : loader->folder, &out->root);
}

static dio_status check_confined(const confines *limits, const char *path, const char *uri) {
    if (is_inside(path, limits->folder.text) || is_inside(path, limits->root.text)) return DIO_OK;
    return dio_fail(DIO_GLTF_URI, "",
                    "\"%.300s\" leads outside the model's folder; to allow that, name a wider root (--root DIR)", uri);
}

// ---- Files ----

static dio_status remember(gltf_loader *loader, const char *path, known_file **out) {
    size_t size = strlen(path) + 1;
    uint64_t key = dio_hash(0, path, size);
    *out = dio_table_get(&loader->files, key);
    if (*out && strcmp((*out)->path, path) == 0) return DIO_OK;
    dio_gltf_add_name(loader, DIO_MODEL_FILES, path);
    *out = dio_gltf_borrow(loader, 1, sizeof **out + size);
    if (!*out) return dio_restore_error(&loader->error);
    memcpy((*out)->path, path, size);
    return dio_table_put(&loader->files, key, *out);
}

// The path is confined before the file system is asked, so that no message tells what exists outside the root.
static dio_status fetch_file(gltf_loader *loader, const char *uri, const char *name, gltf_bytes *out) {
    confines limits;
    path_buffer path, target;
    DIO_TRY(find_confines(loader, &limits));
    if (!join(limits.folder.text, name, &path)) return dio_fail(DIO_IO, "", "the path of \"%.300s\" is too long", uri);
    DIO_TRY(check_confined(&limits, path.text, uri));
    bool is_resolved = !loader->options.read && resolve(path.text, &target);
    char reason[128] = "";
    strerror_r(errno, reason, sizeof reason);
    if (is_resolved) DIO_TRY(check_confined(&limits, target.text, uri));

    known_file *file = NULL;
    DIO_TRY(remember(loader, path.text, &file));
    if (!is_resolved && !loader->options.read) return dio_fail(DIO_IO, "", "cannot open \"%.300s\": %s", uri, reason);
    dio_status status = DIO_OK;
    if (!file->bytes.data) status = dio_gltf_read_file(loader, is_resolved ? target.text : path.text, &file->bytes);
    *out = file->bytes;
    return status ? dio_fail(status, "", "\"%.300s\": %s", uri, dio_last_error()->message) : DIO_OK;
}

static size_t scheme_length(const char *uri) {
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return uri[length] == ':' && (uri[length + 1] == '/' || uri[length + 1] == '\\') ? length : 0;
}

static void straighten_slashes(char *name) {
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
}

static dio_status fetch_path(gltf_loader *loader, const char *uri, const char *path, gltf_bytes *out) {
    path_buffer raw, decoded;
    if (strlen(path) >= LONGEST_PATH) return dio_fail(DIO_IO, "", "the path of \"%.300s\" is too long", uri);
    memcpy(raw.text, path, strlen(path) + 1);
    straighten_slashes(raw.text);
    decoded = raw;
    size_t length = decode_percents(decoded.text);
    straighten_slashes(decoded.text);
    if (length != strlen(decoded.text)) return dio_fail(DIO_IO, "", "\"%.300s\" holds a NUL character", uri);
    dio_status status = fetch_file(loader, uri, decoded.text, out);
    // An exporter that does not encode names leaves "100%25.png" meaning just that.
    return status == DIO_IO && strcmp(raw.text, decoded.text) != 0 ? fetch_file(loader, uri, raw.text, out) : status;
}

dio_status dio_gltf_fetch(gltf_loader *loader, const char *uri, gltf_bytes *out) {
    if (dio_gltf_is_data_uri(uri)) return decode_data_uri(loader, uri, out);
    if (!*uri) return dio_fail(DIO_GLTF_INVALID, "", "the URI is empty");
    const char *path = strncasecmp(uri, "file:///", 8) == 0 ? uri + 7 : uri;
    if (scheme_length(path) == 1) {
        return dio_fail(DIO_GLTF_URI, "", "\"%.300s\" is on a Windows drive, outside the model's folder", uri);
    }
    if (scheme_length(path) || strncmp(path, "//", 2) == 0) {
        return dio_fail_with_fix(DIO_GLTF_URI, "", "Download the file into the model's folder, and name it there.",
                                 "\"%.300s\" is not a local file, and a model may not reach the network", uri);
    }
    if (!loader->folder) {
        return dio_fail_with_fix(DIO_GLTF_URI, "", "Set `folder` or `read` in the options.",
                                 "\"%.300s\" cannot be read: a model in memory has no folder", uri);
    }
    return fetch_path(loader, uri, path, out);
}
