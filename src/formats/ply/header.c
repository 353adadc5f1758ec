#include "formats/ply/header.h"

#include "base/text.h"
#include "formats/parts/numbers.h"

#include <stdlib.h>

enum { LONGEST_LINE = 1024 };

// A line of the header, whose words are taken one by one.
typedef struct line {
    char text[LONGEST_LINE];
    char *rest;
} line;

static const char *next_word(line *self) {
    char *word = self->rest + strspn(self->rest, " \t"), *end = word + strcspn(word, " \t");
    self->rest = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

// `names` has a space before and after each.
static bool is_among(const char *word, const char *names) {
    size_t length = strlen(word);
    for (const char *at = names; length && at[1]; at = strchr(at + 1, ' ')) {
        if (dio_same_ignoring_case(at + 1, word, length) && at[1 + length] == ' ') return true;
    }
    return false;
}

// `otherwise` if no entry has the word.
static unsigned look_up(const char *word, const char *const *table, unsigned count, unsigned otherwise) {
    for (unsigned i = 0; i < count; i++) {
        if (table[i] && is_among(word, table[i])) return i;
    }
    return otherwise;
}

static ply_type type_named(const char *word) {
    static const char *const names[] = {
        NULL,          " char int8 ",   " uchar uint8 ",  " short int16 ",   " ushort uint16 ",
        " int int32 ", " uint uint32 ", " int64 uint64 ", " float float32 ", " double float64 "};
    return look_up(word, names, DIO_COUNT_OF(names), PLY_NONE);
}

static ply_role role_named(const char *word) {
    static const char *const names[] = {
        " x ",
        " y ",
        " z ",
        " nx normal_x ",
        " ny normal_y ",
        " nz normal_z ",
        " u s texture_u texture_s ",
        " v t texture_v texture_t ",
        " red r diffuse_red ",
        " green g diffuse_green ",
        " blue b diffuse_blue ",
        " vertex1 ",
        " vertex2 ",
        " texnumber ",
        " vertex_indices vertex_index ",
        " texcoord ",
        " f_dc_0 packed_rotation ",
    };
    return look_up(word, names, DIO_COUNT_OF(names), ROLE_UNUSED);
}

// These return whether the line is sound.
static bool read_property(line *words, ply_element *element) {
    const char *first = next_word(words);
    bool is_list = is_among(first, " list ");
    ply_property property = {.count_type = is_list ? type_named(next_word(words)) : PLY_NONE};
    property.type = type_named(is_list ? next_word(words) : first);
    property.role = role_named(next_word(words));
    if (!element || element->property_count == PLY_MOST_PROPERTIES || !property.type ||
        (is_list && !property.count_type))
        return false;
    bool needs_list = property.role == ROLE_CORNERS || property.role == ROLE_CORNER_UVS;
    bool is_misplaced = needs_list && element->kind != PLY_FACES && element->kind != PLY_STRIPS;
    if (is_list != needs_list || is_misplaced || element->types[property.role]) property.role = ROLE_UNUSED;
    element->types[property.role] = property.type;
    element->properties[element->property_count++] = property;
    return true;
}

static bool read_element(line *words, ply_element *element) {
    static const char *const kinds[] = {" vertex ", " face ", " tristrips ", " edge "};
    element->kind = look_up(next_word(words), kinds, DIO_COUNT_OF(kinds), PLY_OTHERS);
    const char *count = next_word(words);
    element->count = strtoull(count, NULL, 10);
    return *count && !count[strspn(count, "0123456789")];
}

// PLY has no up axis, but these programs have Z up, and say that they wrote the file.
static dio_status read_comment(line *words, model_builder *builder, ply_header *header) {
    static const char *const with_z_up[] = {"Blender", "CloudCompare", "PDAL", "Rhinoceros"};
    for (size_t i = 0; i < DIO_COUNT_OF(with_z_up); i++) {
        if (strstr(words->rest, with_z_up[i])) header->up = DIO_UP_Z;
    }
    if (!is_among(next_word(words), " TextureFile ") || !*words->rest) return DIO_OK;
    DIO_TRY(dio_check_model_limit(header->texture_count + 1, "pictures in a PLY", PLY_MOST_TEXTURES, "fixed"));
    return dio_builder_borrow_text(builder, words->rest, &header->textures[header->texture_count++]);
}

// Returns the place after the line's end. Binary data may itself start with a line feed, so only one end is taken.
static size_t take_line(model_bytes file, size_t at, line *out) {
    size_t length = 0;
    for (; at < file.size && file.data[at] != '\n' && file.data[at] != '\r'; at++) {
        // Text that was pasted from a page may have no-break spaces.
        bool is_space = file.data[at] == 0xC2 && at + 1 < file.size && file.data[at + 1] == 0xA0;
        if (length + 1 < LONGEST_LINE) out->text[length++] = (char)(is_space ? ' ' : file.data[at]);
        at += is_space;
    }
    while (length && (unsigned char)out->text[length - 1] <= ' ') length--;
    out->text[length] = '\0';
    out->rest = out->text;
    bool has_both = at + 1 < file.size && file.data[at] == '\r' && file.data[at + 1] == '\n';
    return DIO_MIN(at + 1 + has_both, file.size);
}

dio_status dio_ply_read_header(model_bytes file, model_builder *builder, ply_header *out) {
    static const char *const encodings[] = {NULL, " ascii ", " binary_little_endian ", " binary_big_endian "};
    ply_element *latest = NULL;
    line words;
    for (size_t at = 0; at < file.size; at = out->size) {
        out->size = take_line(file, at, &words);
        // Exporters leave lines of their own here, but a terminal's colour codes could hide any line.
        bool is_sound = !strchr(words.text, '\033');
        const char *keyword = is_sound ? next_word(&words) : "";
        if (is_among(keyword, " end_header ")) {
            if (out->encoding) return DIO_OK;
            is_sound = false;
        } else if (is_among(keyword, " format ")) {
            out->encoding = look_up(next_word(&words), encodings, DIO_COUNT_OF(encodings), PLY_UNKNOWN);
            is_sound = out->encoding;
        } else if (is_among(keyword, " element ")) {
            ply_element **link = latest ? &latest->next : &out->first;
            DIO_TRY(dio_builder_borrow(builder, 1, sizeof **link, link));
            is_sound = read_element(&words, latest = *link);
        } else if (is_among(keyword, " property ")) {
            is_sound = read_property(&words, latest);
        } else if (is_among(keyword, " comment obj_info ")) {
            DIO_TRY(read_comment(&words, builder, out));
        }
        if (is_sound) continue;
        take_line(file, at, &words);
        return dio_fail(DIO_MODEL_INVALID, "", "line %llu of the PLY's header cannot be understood: \"%.80s\"",
                        (unsigned long long)dio_line_number((const char *)file.data, (const char *)file.data + at),
                        words.text);
    }
    return dio_fail(DIO_MODEL_INVALID, "", "the PLY is truncated: its header has no \"end_header\"");
}
