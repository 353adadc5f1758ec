#include "formats/gltf/uri.h"

#include "base/text.h"

#include <string.h>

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
    return dio_same_ignoring_case(uri, "data:", 5);
}

// The media type is ignored: exporters get it wrong, and the content tells.
static dio_status decode_data_uri(gltf_loader *loader, const char *uri, model_bytes *out) {
    const char *comma = strchr(uri, ',');
    if (!comma) return dio_fail(DIO_GLTF_INVALID, "", "the data URI has no comma before its data");
    char *data = dio_duplicate_string(comma + 1);
    DIO_TRY(dio_model_files_adopt(loader->files, data));
    out->data = (const unsigned char *)data;
    out->size = strchr(data, '%') ? decode_percents(data) : strlen(data);
    bool is_base64 = comma - uri >= 7 && dio_same_ignoring_case(comma - 7, ";base64", 7);
    return is_base64 ? decode_base64((unsigned char *)data, &out->size) : DIO_OK;
}

// ---- Files ----

static size_t scheme_length(const char *uri) {
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return uri[length] == ':' && (uri[length + 1] == '/' || uri[length + 1] == '\\') ? length : 0;
}

// With `out` NULL the file is only listed.
static dio_status fetch_file(gltf_loader *loader, const char *uri, bool may_be_misplaced, model_bytes *out) {
    if (!*uri) return dio_fail(DIO_GLTF_INVALID, "", "the URI is empty");
    const char *path = dio_same_ignoring_case(uri, "file:///", 8) ? uri + 7 : uri;
    if (scheme_length(path) > 1 || strncmp(path, "//", 2) == 0) {
        return dio_fail_with_fix(DIO_GLTF_URI, "", "Download the file into the model's folder, and name it there.",
                                 "\"%.300s\" is not a local file, and a model may not reach the network", uri);
    }
    model_path decoded;
    if (strlen(path) >= sizeof decoded.text) return dio_fail(DIO_IO, "", "the path of \"%.300s\" is too long", uri);
    memcpy(decoded.text, path, strlen(path) + 1);
    if (decode_percents(decoded.text) != strlen(decoded.text)) {
        return dio_fail(DIO_IO, "", "\"%.300s\" holds a NUL character", uri);
    }
    // An exporter that does not encode names leaves "100%25.png" meaning just that.
    const char *name = decoded.text;
    bool exists = true, is_unencoded = false;
    if (strcmp(path, name) != 0) DIO_TRY(dio_model_files_has(loader->files, name, &exists));
    if (!exists) DIO_TRY(dio_model_files_has(loader->files, path, &is_unencoded));
    dio_status status = dio_model_files_fetch(loader->files, is_unencoded ? path : name, uri, out);
    if (!may_be_misplaced || (status != DIO_IO && status != DIO_GLTF_URI)) return status;
    dio_saved_error cause;
    dio_save_error(&cause);
    DIO_TRY(dio_model_files_search(loader->files, "", name, &name));
    DIO_TRY(dio_model_files_has(loader->files, name, &exists));
    return exists ? dio_model_files_fetch(loader->files, name, uri, out) : dio_restore_error(&cause);
}

dio_status dio_gltf_fetch(gltf_loader *loader, const char *uri, bool may_be_misplaced, model_bytes *out) {
    return dio_gltf_is_data_uri(uri) ? decode_data_uri(loader, uri, out)
                                     : fetch_file(loader, uri, may_be_misplaced, out);
}

void dio_gltf_list_files(gltf_loader *loader) {
    static const char *const owners[] = {"buffers", "images"};
    for (size_t k = 0; k < DIO_COUNT_OF(owners); k++) {
        const json_t *list = json_object_get(loader->root, owners[k]);
        for (size_t i = 0; i < json_array_size(list) && !loader->status; i++) {
            const char *uri = json_string_value(json_object_get(json_array_get(list, i), "uri"));
            dio_status status = uri && !dio_gltf_is_data_uri(uri) ? fetch_file(loader, uri, false, NULL) : DIO_OK;
            if (status == DIO_OUT_OF_MEMORY || status == DIO_LIMIT) dio_gltf_check(loader, status);
        }
    }
}
