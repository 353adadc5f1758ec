// How the formats that a build may leave out are told from their first bytes.
#include "formats/format.h"

bool dio_has_text(model_bytes bytes, size_t reach, const char *text) {
    size_t size = DIO_MIN(bytes.size, reach), length = strlen(text);
    for (size_t at = 0; at + length <= size; at++) {
        if (memcmp(bytes.data + at, text, length) == 0) return true;
    }
    return false;
}

static model_bytes from_first_word(model_bytes text) {
    text = without_byte_order_mark(text);
    while (text.size && *text.data && *text.data <= ' ') text.data++, text.size--;
    return text;
}

bool dio_is_zip(model_bytes file) {
    return starts_with(file, "PK\3\4") || starts_with(file, "PK\5\6");
}

bool dio_is_fbx(model_bytes file) {
    model_bytes text = from_first_word(file);
    return starts_with(file, "Kaydara FBX Binary") || starts_with(text, "; FBX ") ||
           starts_with(text, "FBXHeaderExtension:") ||
           (starts_with(text, ";") && dio_has_text(text, 4096, "FBXHeaderExtension:"));
}

bool dio_is_usd(model_bytes file) {
    return starts_with(file, "PXR-USDC") || starts_with(from_first_word(file), "#usda ");
}

bool dio_is_ply(model_bytes file) {
    model_bytes text = from_first_word(file);
    return (starts_with(text, "ply") || starts_with(text, "PLY")) && text.size > 3 && text.data[3] <= ' ' &&
           dio_has_text(text, 4096, "format");
}

// The model part of a 3MF package, which is XML.
bool dio_is_3mf(model_bytes file) {
    return starts_with(from_first_word(file), "<") && dio_has_text(file, 4096, "/3dmanufacturing/core/");
}

static bool starts_with_word(model_bytes line, const char *word) {
    size_t length = strlen(word);
    return starts_with(line, word) && line.size > length && (line.data[length] == ' ' || line.data[length] == '\t');
}

static bool is_vertex(model_bytes line) {
    if (!starts_with_word(line, "v")) return false;
    line = from_first_word((model_bytes){line.data + 1, line.size - 1});
    return line.size && *line.data && strchr("0123456789+-.nN", *line.data);
}

// OBJ has no signature. A file is taken for one if a vertex comes before many lines that OBJ does not have.
bool dio_is_obj(model_bytes file) {
    enum { MOST_STRANGE_LINES = 16 };
    static const char *const usual[] = {"mtllib", "usemtl", "o", "g", "s", "vt", "vn"};
    model_bytes rest = from_first_word(file);
    for (size_t strange = 0; rest.size && *rest.data && strange < MOST_STRANGE_LINES; rest = from_first_word(rest)) {
        if (is_vertex(rest)) return true;
        bool is_usual = *rest.data == '#';
        for (size_t i = 0; i < DIO_COUNT_OF(usual); i++) is_usual |= starts_with_word(rest, usual[i]);
        strange += !is_usual;
        while (rest.size && *rest.data && *rest.data != '\n' && *rest.data != '\r') rest.data++, rest.size--;
    }
    return false;
}
