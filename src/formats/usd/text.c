// The structure of a text layer:
//
//     def Mesh "Chair" (prepend references = @legs.usda@</Legs>) {
//         point3f[] points = [(0, 0, 0), (1, 0, 0)] (interpolation = "vertex")
//         double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 24: (0, 1, 0) }
//         rel material:binding = </Looks/Oak>
//         variantSet "size" = { "small" { } "large" { } }
//     }
#include "formats/usd/text_values.h"

#include <stdlib.h>

static dio_status read_body(text_parser *self, usd_spec *spec);

// Returns false if the list that follows only removes or orders what weaker layers have.
static bool skip_list_edit(text_parser *self) {
    if (accept_word(self, "delete") || accept_word(self, "reorder")) return false;
    if (!accept_word(self, "prepend") && !accept_word(self, "append")) accept_word(self, "add");
    return true;
}

// Calls for one item, or for each of a list.
typedef struct item_reader {
    dio_status (*read)(text_parser *self, const struct item_reader *reader);
    usd_spec *spec;
    usd_property *property;
    usd_arc_kind kind;
    bool is_kept;
} item_reader;

static dio_status read_items(text_parser *self, const item_reader *reader) {
    if (accept_word(self, "None")) return DIO_OK;
    if (!accept_word(self, "[")) return reader->read(self, reader);
    for (; !accept_word(self, "]"); accept_word(self, ",")) DIO_TRY(reader->read(self, reader));
    return DIO_OK;
}

// ---- Paths and arcs ----

// A path may start from the prim, and end with a property: <../Texture.outputs:rgb>.
static dio_status read_path(text_parser *self, const usd_spec *spec, const char **out_prim, const char **out_property) {
    const char *text = NULL;
    model_path whole;
    if (self->word.kind != WORD_PATH) return dio_usd_expected(self, "a path");
    DIO_TRY(dio_usd_take_text(self, &text));
    char *dot = strrchr(dio_name_in_path(text), '.');
    *out_property = dot && dot[1] ? dot + 1 : "";
    if (**out_property) *dot = '\0';
    dio_join_path(*spec->path ? spec->path : "/", text, &whole);
    return dio_builder_borrow_text(self->builder, *text || **out_property ? whole.text : "", out_prim);
}

static dio_status read_target(text_parser *self, const item_reader *reader) {
    const char *prim = NULL, *property = NULL;
    DIO_TRY(read_path(self, reader->spec, &prim, &property));
    return reader->is_kept ? dio_usd_add_target(self->layers, reader->property, prim, property) : DIO_OK;
}

static dio_status read_time_offset(text_parser *self, usd_arc *arc) {
    while (!accept_word(self, ")")) {
        double *number = is_at_word(self, "offset") ? &arc->offset : is_at_word(self, "scale") ? &arc->scale : NULL;
        usd_value value;
        dio_usd_advance(self);
        DIO_TRY(dio_usd_expect(self, "="));
        DIO_TRY(dio_usd_read_value(self, "", &value));
        if (number && has_numbers(&value, 1)) *number = number_at(&value, 0);
    }
    return DIO_OK;
}

static dio_status read_arc(text_parser *self, const item_reader *reader) {
    usd_arc arc = {reader->kind, "", "", .scale = 1};
    bool has_file = self->word.kind == WORD_ASSET;
    if (has_file) DIO_TRY(dio_usd_take_text(self, &arc.file));
    if (!has_file || self->word.kind == WORD_PATH)
        DIO_TRY(read_path(self, reader->spec, &arc.path, &(const char *){NULL}));
    if (accept_word(self, "(")) DIO_TRY(read_time_offset(self, &arc));
    return reader->is_kept ? dio_usd_add_arc(self->layers, reader->spec, arc) : DIO_OK;
}

// { string size = "small" }
static dio_status read_selections(text_parser *self, usd_spec *spec) {
    DIO_TRY(dio_usd_expect(self, "{"));
    while (!accept_word(self, "}")) {
        usd_arc arc = {.kind = ARC_SELECTION};
        DIO_TRY(dio_usd_expect(self, "string"));
        DIO_TRY(dio_usd_take_text(self, &arc.file));
        DIO_TRY(dio_usd_expect(self, "="));
        DIO_TRY(dio_usd_take_text(self, &arc.path));
        DIO_TRY(dio_usd_add_arc(self->layers, spec, arc));
    }
    return DIO_OK;
}

// ---- Metadata ----

static dio_status read_fact(text_parser *self, usd_spec *spec, usd_property *property) {
    static const char *const arcs[] = {"inherits", "variants", "references", "payload", "specializes", "subLayers"};
    const char *key = NULL;
    bool is_kept = skip_list_edit(self);
    if (self->word.kind != WORD_NAME) return dio_usd_expected(self, "a name or \")\"");
    DIO_TRY(dio_usd_take_text(self, &key));
    DIO_TRY(dio_usd_expect(self, "="));
    for (usd_arc_kind kind = 0; !property && kind < DIO_COUNT_OF(arcs); kind++) {
        if (strcmp(key, arcs[kind]) != 0) continue;
        return kind == ARC_SELECTION ? read_selections(self, spec)
                                     : read_items(self, &(item_reader){read_arc, spec, NULL, kind, is_kept});
    }
    usd_value value;
    DIO_TRY(dio_usd_read_value(self, "", &value));
    return dio_usd_set_fact(self->layers, spec, property, key, value);
}

// A bare string among them is a comment.
static dio_status read_metadata(text_parser *self, usd_spec *spec, usd_property *property) {
    if (!accept_word(self, "(")) return DIO_OK;
    while (!accept_word(self, ")")) {
        if (self->word.kind == WORD_STRING) {
            dio_usd_advance(self);
        } else {
            DIO_TRY(read_fact(self, spec, property));
        }
    }
    return DIO_OK;
}

// ---- Properties ----

static int compare_times(const void *a, const void *b) {
    double first = ((const usd_sample *)a)->time, second = ((const usd_sample *)b)->time;
    return (first > second) - (first < second);
}

static dio_status read_samples(text_parser *self, const char *type, usd_property *property) {
    usd_sample *kept = NULL;
    self->samples.count = 0;
    DIO_TRY(dio_usd_expect(self, "{"));
    for (; !accept_word(self, "}"); accept_word(self, ",")) {
        usd_sample sample = {.time = self->word.number};
        if (self->word.kind != WORD_NUMBER || !isfinite(sample.time)) return dio_usd_expected(self, "a time");
        dio_usd_advance(self);
        DIO_TRY(dio_usd_expect(self, ":"));
        DIO_TRY(dio_usd_read_value(self, type, &sample.value));
        DIO_TRY(dio_builder_push(self->builder, &self->samples, sample));
    }
    if (!self->samples.count) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->builder, self->samples.count, sizeof *kept, &kept));
    qsort(memcpy(kept, self->samples.items, self->samples.count * sizeof *kept), self->samples.count, sizeof *kept,
          compare_times);
    property->samples = kept, property->sample_count = self->samples.count;
    return DIO_OK;
}

// `part` is what follows the name after a dot, or "".
static dio_status read_assignment(text_parser *self, const char *type, const char *part, const item_reader *targets) {
    usd_property *property = targets->property;
    if (strcmp(type, "rel") == 0 || strcmp(part, "connect") == 0) return read_items(self, targets);
    if (strcmp(part, "timeSamples") == 0) return read_samples(self, type, property);
    if (*part) return dio_usd_read_value(self, "", &(usd_value){0});
    property->has_value = true;
    return dio_usd_read_value(self, type, &property->value);
}

static dio_status read_name(text_parser *self, const char *what, const char **out) {
    return self->word.kind == WORD_NAME ? dio_usd_take_text(self, out) : dio_usd_expected(self, what);
}

static dio_status read_property(text_parser *self, usd_spec *spec) {
    item_reader targets = {read_target, spec, .is_kept = skip_list_edit(self)};
    const char *type = NULL, *name = NULL, *part = "";
    accept_word(self, "custom");
    if (!accept_word(self, "uniform") && !accept_word(self, "varying")) accept_word(self, "config");
    DIO_TRY(read_name(self, "a prim or a property", &type));
    if (!targets.is_kept && accept_word(self, "="))
        return dio_usd_read_value(self, "", &(usd_value){0}); // an order of children
    if (accept_word(self, "[")) DIO_TRY(dio_usd_expect(self, "]"));
    DIO_TRY(read_name(self, "a property's name", &name));
    if (accept_word(self, ".")) DIO_TRY(read_name(self, "\"connect\" or \"timeSamples\"", &part));
    DIO_TRY(dio_usd_add_property(self->layers, spec, name, &targets.property));
    if (accept_word(self, "=")) DIO_TRY(read_assignment(self, type, part, &targets));
    return read_metadata(self, spec, targets.property);
}

// ---- Prims ----

static dio_status read_string(text_parser *self, const char **out) {
    return self->word.kind == WORD_STRING ? dio_usd_take_text(self, out) : dio_usd_expected(self, "a name in quotes");
}

static dio_status read_variant_set(text_parser *self, usd_spec *spec) {
    const char *set = NULL, *name = NULL;
    DIO_TRY(read_string(self, &set));
    DIO_TRY(dio_usd_expect(self, "="));
    DIO_TRY(dio_usd_expect(self, "{"));
    while (!accept_word(self, "}")) {
        usd_spec *variant = NULL;
        DIO_TRY(read_string(self, &name));
        DIO_TRY(dio_builder_borrow_text(self->builder, DIO_PATH("{%s=%s}", set, name), &name));
        DIO_TRY(dio_usd_add_child(self->layers, spec, name, &variant));
        DIO_TRY(read_body(self, variant));
    }
    return DIO_OK;
}

static dio_status read_statement(text_parser *self, usd_spec *spec) {
    static const char *const specifiers[] = {[USD_OVER] = "over", [USD_DEF] = "def", [USD_CLASS] = "class"};
    if (accept_word(self, "variantSet")) return read_variant_set(self, spec);
    unsigned specifier = 0;
    while (specifier < DIO_COUNT_OF(specifiers) && !accept_word(self, specifiers[specifier])) specifier++;
    if (specifier == DIO_COUNT_OF(specifiers)) return read_property(self, spec);
    const char *type = "", *name = NULL;
    usd_spec *child = NULL;
    if (self->word.kind == WORD_NAME) DIO_TRY(dio_usd_take_text(self, &type));
    DIO_TRY(read_string(self, &name));
    DIO_TRY(dio_usd_add_child(self->layers, spec, name, &child));
    child->specifier = specifier, child->type = type;
    return read_body(self, child);
}

static dio_status read_body(text_parser *self, usd_spec *spec) {
    DIO_TRY(read_metadata(self, spec, NULL));
    DIO_TRY(dio_usd_expect(self, "{"));
    while (!accept_word(self, "}")) DIO_TRY(read_statement(self, spec));
    return DIO_OK;
}

dio_status dio_usd_parse_text(usd_layers *layers, model_bytes file, usd_spec *root) {
    file = without_byte_order_mark(file);
    const char *text = (const char *)file.data;
    text_parser self = {layers, layers->files->builder, text, text, .end = text + file.size};
    dio_usd_advance(&self);
    dio_status status = read_metadata(&self, root, NULL);
    while (!status && self.word.kind != WORD_END) status = read_statement(&self, root);
    dio_free(self.numbers.items);
    dio_free((void *)self.texts.items);
    dio_free(self.samples.items);
    return status;
}
