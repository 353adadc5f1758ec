// Text STL. A file has one solid or several, each like this, in any letter case and with any white space:
//
//     solid NAME
//       facet normal 0 0 1
//         outer loop
//           vertex 0 0 0
//           vertex 1 0 0
//           vertex 0 1 0
//         endloop
//       endfacet
//     endsolid NAME
#include "base/text.h"
#include "formats/parts/materials.h"
#include "formats/parts/numbers.h"
#include "formats/stl/solids.h"

enum { LONGEST_NAME = 1024, LONGEST_PREAMBLE = 4096 };

typedef struct word {
    const char *text;
    size_t length; // 0 at the end of the file
} word;

typedef struct solid {
    DIO_ARRAY(dio_vec3) corners;
    struct solid *previous;
} solid;

typedef struct parser {
    model_builder *builder;
    const char *start, *next, *end;
    word current;
    solid *latest;
} parser;

// ---- Words ----

// Control characters count as spaces, which takes in the padding and the DOS end-of-file mark that some files end with.
static bool is_space(char c) {
    return (unsigned char)c <= ' ';
}

static void advance(parser *self) {
    const char *first = self->next, *end = self->end;
    while (first < end && is_space(*first)) first++;
    const char *last = first;
    while (last < end && !is_space(*last)) last++;
    self->current = (word){first, (size_t)(last - first)};
    self->next = last;
}

static parser start_parser(model_bytes file, model_builder *builder) {
    file = without_byte_order_mark(file);
    const char *text = (const char *)file.data;
    parser self = {.builder = builder, .start = text, .next = text, .end = text + file.size};
    advance(&self);
    return self;
}

DIO_ALWAYS_INLINE bool is_at(const parser *self, const char *keyword) {
    size_t length = strlen(keyword);
    if (self->current.length != length) return false;
    return memcmp(self->current.text, keyword, length) == 0 ||
           dio_same_ignoring_case(self->current.text, keyword, length);
}

DIO_ALWAYS_INLINE bool accept(parser *self, const char *keyword) {
    bool found = is_at(self, keyword);
    if (found) advance(self);
    return found;
}

// "endloop", "endfacet" and "endsolid", which some programs write as two words.
static bool accept_end(parser *self, const char *keyword) {
    if (accept(self, keyword)) return true;
    parser ahead = *self;
    bool found = accept(&ahead, "end") && accept(&ahead, keyword + strlen("end"));
    if (found) *self = ahead;
    return found;
}

static dio_status expected(const parser *self, const char *what) {
    size_t line = (size_t)dio_line_number(self->start, self->current.text);
    if (!self->current.length)
        return dio_fail(DIO_MODEL_INVALID, "", "the STL is truncated: it ends where %s should be", what);
    return dio_fail(DIO_MODEL_INVALID, "", "line %zu of the STL has \"%.*s\" where %s should be", line,
                    (int)DIO_MIN(self->current.length, 40), self->current.text, what);
}

// Whether no line ends between the word before and the current one.
static bool continues_line(const parser *self) {
    const char *c = self->current.text;
    while (c > self->start && is_space(c[-1]) && c[-1] != '\n' && c[-1] != '\r') c--;
    return self->current.length && c > self->start && !is_space(c[-1]);
}

// A name is the rest of its line. So that a file may be all on one line, it also ends before a facet or an "endsolid".
static void read_name(parser *self, char out[LONGEST_NAME]) {
    const char *first = self->current.text, *last = first;
    for (; continues_line(self) && !is_at(self, "endsolid"); advance(self)) {
        parser ahead = *self;
        if (accept(&ahead, "facet") && is_at(&ahead, "normal")) break;
        last = self->next;
    }
    size_t length = DIO_MIN((size_t)(last - first), LONGEST_NAME - 1);
    memcpy(out, first, length);
    out[length] = '\0';
}

// Skips the name after "endsolid", which may itself hold the word "solid". If the line goes on to a facet, that word
// started the next solid after all.
static void skip_closing_name(parser *self) {
    parser next_solid = {0};
    for (; continues_line(self); advance(self)) {
        if (is_at(self, "solid") && !next_solid.start) next_solid = *self;
        parser ahead = *self;
        bool is_inside_solid = is_at(self, "endsolid") || (accept(&ahead, "facet") && is_at(&ahead, "normal"));
        if (!is_inside_solid) continue;
        if (next_solid.start) *self = next_solid;
        return;
    }
}

// Programs that print in the user's locale write a decimal comma, which can mean nothing else here.
static dio_status read_number(parser *self, float *out) {
    double value = 0;
    if (dio_parse_number(self->current.text, self->next, true, &value) != self->next) return expected(self, "a number");
    *out = (float)value;
    advance(self);
    return DIO_OK;
}

// ---- Facets and solids ----

static dio_status add_triangle(parser *self, const dio_vec3 corners[3]) {
    solid *into = self->latest;
    size_t needed = into->corners.count + 3;
    DIO_TRY(dio_builder_reserve(self->builder, &into->corners, needed));
    memcpy(into->corners.items + into->corners.count, corners, 3 * sizeof *corners);
    into->corners.count = needed;
    return DIO_OK;
}

// A loop of more than three vertices becomes a fan.
static dio_status read_loop(parser *self) {
    dio_vec3 corners[3];
    size_t count = 0;
    for (; accept(self, "vertex"); count++) {
        dio_vec3 *corner = &corners[DIO_MIN(count, 2)];
        if (count > 2) corners[1] = corners[2];
        DIO_TRY(read_number(self, &corner->x));
        DIO_TRY(read_number(self, &corner->y));
        DIO_TRY(read_number(self, &corner->z));
        if (count >= 2) DIO_TRY(add_triangle(self, corners));
    }
    return count < 3 ? expected(self, "\"vertex\"") : DIO_OK;
}

// The normal's numbers are not read, so they may be missing, or "-1.#IND00" as Windows prints NaN.
static dio_status read_facet(parser *self) {
    bool has_normal = accept(self, "normal");
    for (int i = 0; has_normal && i < 3 && !is_at(self, "outer"); i++) advance(self);
    if (!accept(self, "outer") || !accept(self, "loop")) return expected(self, "\"outer loop\"");
    DIO_TRY(read_loop(self));
    if (!accept_end(self, "endloop")) return expected(self, "\"endloop\"");
    return accept_end(self, "endfacet") ? DIO_OK : expected(self, "\"endfacet\"");
}

static dio_status give_corners(void *context, model_vertices *out) {
    const solid *from = context;
    out->data.positions = from->corners.items;
    out->file_vertex_count = out->data.vertex_count = (uint32_t)from->corners.count;
    return DIO_OK;
}

static dio_status read_end_of_solid(parser *self, const char *name) {
    if (accept_end(self, "endsolid")) {
        skip_closing_name(self);
        return DIO_OK;
    }
    bool is_whole = self->latest->corners.count && (!self->current.length || is_at(self, "solid"));
    if (!is_whole) return expected(self, "\"facet\" or \"endsolid\"");
    return dio_builder_warn(self->builder, "", "the solid \"%.100s\" has no \"endsolid\", and may be cut short", name);
}

static dio_status read_solid(parser *self) {
    char name[LONGEST_NAME];
    solid *added = NULL;
    if (!accept(self, "solid")) return expected(self, "\"solid\"");
    read_name(self, name);
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *added, &added));
    added->previous = self->latest;
    self->latest = added;
    while (accept(self, "facet")) DIO_TRY(read_facet(self));
    DIO_TRY(read_end_of_solid(self, name));
    return dio_stl_add_solid(self->builder, name, added->corners.count / 3, false, give_corners, added);
}

bool dio_stl_looks_like_text(model_bytes file) {
    parser self = start_parser((model_bytes){file.data, DIO_MIN(file.size, LONGEST_PREAMBLE)}, NULL);
    return is_at(&self, "solid");
}

dio_status dio_stl_read_text(model_bytes file, model_builder *builder) {
    parser self = start_parser(file, builder);
    model_material material = dio_matte_material();
    dio_status status = dio_builder_add_material(builder, NULL, &material);
    while (self.current.length && !status) status = read_solid(&self);
    if (!status) status = dio_builder_complete(builder);
    for (solid *each = self.latest; each; each = each->previous) dio_free(each->corners.items);
    return status;
}
