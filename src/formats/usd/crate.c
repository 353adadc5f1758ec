// The structure of a binary layer. It is five tables: tokens and strings; fields, each a name and a value; sets of
// fields; paths, as a tree; and specs, each of which gives one path a set of fields.
#include "formats/usd/crate_values.h"

enum { OLDEST_VERSION = 4, SECTION_SIZE = 32 };

typedef struct crate_path {
    usd_spec *spec;       // NULL for a path that nothing here uses
    const char *property; // or NULL
} crate_path;

typedef struct crate_reader {
    crate crate;
    uint32_t *field_names, *field_sets;
    unsigned char *field_values;
    crate_path *paths;
    uint64_t field_count, field_set_size, path_count;
} crate_reader;

static crate_cursor section(crate *self, const char *name) {
    crate_cursor from = {self, 16};
    from.at = dio_crate_number(&from, 8);
    uint64_t count = dio_crate_number(&from, 8);
    const unsigned char *sections = dio_crate_take(&from, count, SECTION_SIZE);
    for (size_t i = 0; sections && i < count; i++) {
        if (memcmp(sections + i * SECTION_SIZE, name, strlen(name) + 1) == 0)
            return (crate_cursor){self, read_uint64(sections + i * SECTION_SIZE + 16)};
    }
    return (crate_cursor){self, UINT64_MAX};
}

// ---- Tables ----

static dio_status read_tokens(crate *self) {
    crate_cursor from = section(self, "TOKENS");
    uint64_t count = dio_crate_number(&from, 8), size = dio_crate_number(&from, 8);
    unsigned char *text = NULL;
    DIO_TRY(dio_crate_unpack(&from, size, &text));
    DIO_TRY(dio_builder_borrow(self->builder, (size_t)DIO_MIN(count, size), sizeof *self->tokens, &self->tokens));
    for (size_t at = 0; at < size && self->token_count < count; at += strlen((const char *)text + at) + 1)
        self->tokens[self->token_count++] = (const char *)text + at;
    from = section(self, "STRINGS");
    count = dio_crate_number(&from, 8);
    self->strings = dio_crate_take(&from, count, 4);
    self->string_count = self->strings ? (size_t)count : 0;
    return dio_crate_check(self);
}

static dio_status read_fields(crate_reader *self) {
    crate_cursor from = section(&self->crate, "FIELDS");
    self->field_count = dio_crate_number(&from, 8);
    DIO_TRY(dio_crate_integers(&from, self->field_count, &self->field_names));
    DIO_TRY(dio_crate_unpack(&from, self->field_count * 8, &self->field_values));
    from = section(&self->crate, "FIELDSETS");
    self->field_set_size = dio_crate_number(&from, 8);
    return dio_crate_integers(&from, self->field_set_size, &self->field_sets);
}

// A negative token is a property's name.
static dio_status make_path(crate_reader *self, crate_path parent, int32_t token, crate_path *out) {
    if (!parent.spec || parent.property) return DIO_OK;
    const char *name = dio_crate_token(&self->crate, (uint64_t)(token < 0 ? -(int64_t)token : token));
    if (token >= 0) return dio_usd_add_child(self->crate.layers, parent.spec, name, &out->spec);
    *out = (crate_path){parent.spec, name};
    return DIO_OK;
}

// The tree is stored depth first. A jump of -2 is a last leaf, -1 has only a child, and 0 only a sibling. Any other has
// a child next, and says how far on its sibling is.
static dio_status read_paths(crate_reader *self, usd_spec *root) {
    crate_cursor from = section(&self->crate, "PATHS");
    self->path_count = dio_crate_number(&from, 8);
    uint64_t count = dio_crate_number(&from, 8);
    uint32_t *indices = NULL, *tokens = NULL, *jumps = NULL;
    crate_path *parents = NULL;
    DIO_TRY(dio_crate_integers(&from, count, &indices));
    DIO_TRY(dio_crate_integers(&from, count, &tokens));
    DIO_TRY(dio_crate_integers(&from, count, &jumps));
    self->path_count = DIO_MIN(self->path_count, count + 1); // the empty path is in no tree
    DIO_TRY(dio_builder_borrow(self->crate.builder, (size_t)self->path_count, sizeof *self->paths, &self->paths));
    DIO_TRY(dio_builder_borrow(self->crate.builder, (size_t)count + 1, sizeof *parents, &parents));
    for (size_t i = 0; i < count; i++) {
        crate_path path = {i ? NULL : root, NULL};
        int32_t jump = (int32_t)jumps[i];
        if (i) DIO_TRY(make_path(self, parents[i], (int32_t)tokens[i], &path));
        if (indices[i] < self->path_count) self->paths[indices[i]] = path;
        if (jump > 0 && (uint64_t)jump < count - i) parents[i + (size_t)jump] = parents[i];
        if (jump >= -1) parents[i + 1] = jump ? path : parents[i];
    }
    return dio_crate_check(&self->crate);
}

// ---- Lists ----

static crate_path take_path(crate_reader *self, crate_cursor *from) {
    uint64_t index = dio_crate_number(from, 4);
    return index < self->path_count ? self->paths[index] : (crate_path){0};
}

static double take_double(crate_cursor *from) {
    const unsigned char *bytes = dio_crate_take(from, 1, 8);
    return bytes ? read_double(bytes) : 0;
}

static dio_status read_arc(crate_reader *self, crate_cursor *from, unsigned type, usd_arc_kind kind, usd_spec *spec) {
    usd_arc arc = {kind, type == TYPE_PATH_LIST ? "" : dio_crate_string(&self->crate, dio_crate_number(from, 4)),
                   .scale = 1};
    crate_path path = take_path(self, from);
    arc.path = path.spec ? path.spec->path : "";
    if (type == TYPE_REFERENCE_LIST || (type != TYPE_PATH_LIST && self->crate.version >= 8)) {
        arc.offset = take_double(from);
        arc.scale = take_double(from);
    }
    // A reference ends with a dictionary: a key and a value each.
    for (uint64_t left = type == TYPE_REFERENCE_LIST ? dio_crate_number(from, 8) : 0; left && !self->crate.is_damaged;
         left--) {
        uint64_t start = from->at += 4;
        dio_crate_jump(from);
        dio_crate_number(from, 8);
        self->crate.is_damaged |= from->at <= start;
    }
    return *arc.file || *arc.path ? dio_usd_add_arc(self->crate.layers, spec, arc) : DIO_OK;
}

// A list says how it edits those of weaker layers. Its first byte tells which of its parts follow: the items that
// replace theirs, and those that are added, put before and put after. `property` takes them, unless it is NULL.
static dio_status read_list(crate_reader *self, uint64_t value, usd_arc_kind kind, usd_spec *spec,
                            usd_property *property) {
    static const unsigned char parts[] = {2, 4, 32, 64};
    crate_cursor from = {&self->crate, payload_of(value)};
    unsigned type = type_of(value);
    if (type == TYPE_PAYLOAD && !property) return read_arc(self, &from, type, kind, spec);
    if (type != TYPE_PATH_LIST && (property || (type != TYPE_REFERENCE_LIST && type != TYPE_PAYLOAD_LIST)))
        return DIO_OK;
    uint64_t present = dio_crate_number(&from, 1);
    for (size_t i = 0; i < DIO_COUNT_OF(parts); i++) {
        for (uint64_t left = present & parts[i] ? dio_crate_number(&from, 8) : 0; left && !self->crate.is_damaged;
             left--) {
            DIO_TRY(dio_builder_spend(self->crate.builder, sizeof(usd_arc)));
            crate_path path = property ? take_path(self, &from) : (crate_path){0};
            if (path.spec)
                DIO_TRY(dio_usd_add_target(self->crate.layers, property, path.spec->path,
                                           path.property ? path.property : ""));
            if (!property) DIO_TRY(read_arc(self, &from, type, kind, spec));
        }
    }
    return DIO_OK;
}

static dio_status read_selections(crate *self, uint64_t value, usd_spec *spec) {
    crate_cursor from = {self, payload_of(value)};
    for (uint64_t left = dio_crate_number(&from, 8); left && !self->is_damaged; left--) {
        usd_arc arc = {ARC_SELECTION, .file = dio_crate_string(self, dio_crate_number(&from, 4))};
        arc.path = dio_crate_string(self, dio_crate_number(&from, 4));
        DIO_TRY(dio_usd_add_arc(self->layers, spec, arc));
    }
    return DIO_OK;
}

// ---- Fields ----

static dio_status read_samples(crate *self, uint64_t value, usd_property *property) {
    crate_cursor from = {self, payload_of(value)};
    usd_value times;
    usd_sample *samples = NULL;
    dio_crate_jump(&from);
    DIO_TRY(dio_crate_value(self, dio_crate_number(&from, 8), &times));
    dio_crate_jump(&from);
    uint64_t count = dio_crate_number(&from, 8);
    const unsigned char *values = dio_crate_take(&from, count, 8);
    if (!values || !has_numbers(&times, 1) || count != times.count) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->builder, times.count, sizeof *samples, &samples));
    for (size_t i = 0; i < times.count; i++) {
        samples[i].time = number_at(&times, i);
        DIO_TRY(dio_crate_value(self, read_uint64(values + i * 8), &samples[i].value));
    }
    property->samples = samples, property->sample_count = times.count;
    return DIO_OK;
}

static dio_status read_property_field(crate_reader *self, usd_spec *spec, usd_property *property, const char *name,
                                      uint64_t value) {
    if (type_of(value) == TYPE_SAMPLES) return read_samples(&self->crate, value, property);
    if (strcmp(name, "connectionPaths") == 0 || strcmp(name, "targetPaths") == 0)
        return read_list(self, value, 0, spec, property);
    usd_value decoded;
    DIO_TRY(dio_crate_value(&self->crate, value, &decoded));
    if (strcmp(name, "default") == 0) property->value = decoded, property->has_value = true;
    return dio_usd_set_fact(self->crate.layers, spec, property, name, decoded);
}

static dio_status read_prim_field(crate_reader *self, usd_spec *spec, const char *name, uint64_t value) {
    static const char *const lists[] = {[ARC_INHERIT] = "inheritPaths",
                                        [ARC_SELECTION] = "variantSelection",
                                        [ARC_REFERENCE] = "references",
                                        [ARC_PAYLOAD] = "payload",
                                        [ARC_SPECIALIZE] = "specializes"};
    for (usd_arc_kind kind = 0; kind < DIO_COUNT_OF(lists); kind++) {
        if (strcmp(name, lists[kind]) != 0) continue;
        return type_of(value) == TYPE_SELECTIONS ? read_selections(&self->crate, value, spec)
                                                 : read_list(self, value, kind, spec, NULL);
    }
    if (strcmp(name, "specifier") == 0)
        spec->specifier = payload_of(value) == 0 ? USD_DEF : payload_of(value) == 1 ? USD_OVER : USD_CLASS;
    usd_value decoded;
    DIO_TRY(dio_crate_value(&self->crate, value, &decoded));
    if (strcmp(name, "typeName") == 0) spec->type = text_at(&decoded, 0);
    for (size_t i = 0; strcmp(name, "subLayers") == 0 && i < decoded.count; i++)
        DIO_TRY(
            dio_usd_add_arc(self->crate.layers, spec, (usd_arc){ARC_SUBLAYER, text_at(&decoded, i), "", .scale = 1}));
    return dio_usd_set_fact(self->crate.layers, spec, NULL, name, decoded);
}

static dio_status read_spec(crate_reader *self, crate_path path, uint64_t first_field) {
    enum { MOST_FIELDS = 1024 };
    usd_property *property = NULL;
    if (path.property) DIO_TRY(dio_usd_add_property(self->crate.layers, path.spec, path.property, &property));
    for (uint64_t at = first_field;
         at < DIO_MIN(self->field_set_size, first_field + MOST_FIELDS) && self->field_sets[at] < self->field_count;
         at++) {
        const char *name = dio_crate_token(&self->crate, self->field_names[self->field_sets[at]]);
        uint64_t value = read_uint64(self->field_values + (size_t)self->field_sets[at] * 8);
        DIO_TRY(dio_builder_spend(self->crate.builder, sizeof value)); // which bounds the time, since specs share sets
        DIO_TRY(property ? read_property_field(self, path.spec, property, name, value)
                         : read_prim_field(self, path.spec, name, value));
    }
    return dio_crate_check(&self->crate);
}

static dio_status read_specs(crate_reader *self) {
    crate_cursor from = section(&self->crate, "SPECS");
    uint64_t count = dio_crate_number(&from, 8);
    uint32_t *paths = NULL, *field_sets = NULL;
    DIO_TRY(dio_crate_integers(&from, count, &paths));
    DIO_TRY(dio_crate_integers(&from, count, &field_sets));
    for (size_t i = 0; i < count; i++) {
        if (paths[i] < self->path_count && self->paths[paths[i]].spec)
            DIO_TRY(read_spec(self, self->paths[paths[i]], field_sets[i]));
    }
    return dio_crate_check(&self->crate);
}

dio_status dio_usd_parse_crate(usd_layers *layers, model_bytes file, usd_spec *root) {
    crate_reader self = {
        .crate = {layers, layers->files->builder, file, .version = file.size > 9 ? file.data[9] : OLDEST_VERSION}};
    if (self.crate.version < OLDEST_VERSION || (file.size > 8 && file.data[8])) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, "", "Save it again, or convert it to text with usdcat.",
                                 "the USD file has version %u.%u, and only 0.%d and later are read", file.data[8],
                                 self.crate.version, OLDEST_VERSION);
    }
    dio_status status = read_tokens(&self.crate);
    if (!status) status = read_fields(&self);
    if (!status) status = read_paths(&self, root);
    if (!status) status = read_specs(&self);
    dio_free(self.crate.values.slots);
    return status;
}
