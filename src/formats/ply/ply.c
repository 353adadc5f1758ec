// PLY (Turk, "The PLY Polygon File Format", 1994): meshes, lines and point clouds, in text or binary.
#include "formats/parts/materials.h"
#include "formats/parts/nodes.h"
#include "formats/ply/values.h"

typedef struct ply_reader {
    model_builder *builder;
    ply_header header;
    ply_values values;
    polygon_mesh mesh;
    DIO_ARRAY(uint32_t) corners;
    DIO_ARRAY(polygon_face) faces;
    DIO_ARRAY(float) corner_uvs; // two for each corner
    uint32_t *face_textures;     // like the colours of faces, these are for the first table of faces
    size_t textured_face_count;
} ply_reader;

// Where some columns of a table go.
typedef struct column_group {
    polygon_attribute *attribute;
    ply_role first;
    uint32_t width;
    void *values;
} column_group;

// ---- Rows ----

static uint32_t index_of(double value) {
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static dio_status read_list(ply_reader *self, const ply_property *property) {
    ply_values *values = &self->values;
    size_t count = index_of(ply_next(values, property->count_type));
    values->has_failed |= count > (size_t)(values->end - values->next);
    if (values->has_failed) return DIO_OK;
    if (property->role == ROLE_CORNERS) {
        DIO_TRY(dio_builder_reserve(self->builder, &self->corners, self->corners.count + count));
        for (size_t i = 0; i < count; i++)
            self->corners.items[self->corners.count++] = index_of(ply_next(values, property->type));
    } else if (property->role == ROLE_CORNER_UVS) {
        DIO_TRY(dio_builder_reserve(self->builder, &self->corner_uvs, self->corner_uvs.count + count));
        for (size_t i = 0; i < count; i++)
            self->corner_uvs.items[self->corner_uvs.count++] = (float)ply_next(values, property->type);
    } else {
        for (size_t i = 0; i < count && !values->has_failed; i++) ply_next(values, property->type);
    }
    return DIO_OK;
}

static dio_status explain_failure(const ply_reader *self, const ply_element *element, uint64_t row) {
    static const char *const nouns[] = {"vertices", "faces", "strips", "edges", "other rows"};
    const ply_values *values = &self->values;
    if (!values->is_text || values->next == values->end) {
        return dio_fail(DIO_MODEL_INVALID, "", "the PLY is truncated: its header says %llu %s, and it ends after %llu",
                        (unsigned long long)element->count, nouns[element->kind], (unsigned long long)row);
    }
    int length = 0;
    while (length < 40 && values->next + length < values->end && (unsigned char)values->next[length] > ' ') length++;
    unsigned long long line = dio_line_number(values->start, values->next);
    if (!length)
        return dio_fail(DIO_MODEL_INVALID, "", "line %llu of the PLY has too few numbers for its header's %s", line,
                        nouns[element->kind]);
    return dio_fail(DIO_MODEL_INVALID, "", "line %llu of the PLY has \"%.*s\" where a number should be", line, length,
                    values->next);
}

// In text, the columns after the last one that is needed are not looked at, since exporters declare some and leave them
// out.
static size_t columns_to_read(const ply_reader *self, const ply_element *element) {
    size_t count = element->property_count;
    while (self->values.is_text && count && element->properties[count - 1].role == ROLE_UNUSED) count--;
    return count;
}

static dio_status read_row(ply_reader *self, const ply_element *element, size_t columns, double out[ROLE_COUNT]) {
    ply_begin_row(&self->values);
    for (const ply_property *property = element->properties; property < element->properties + columns; property++) {
        if (property->count_type) {
            DIO_TRY(read_list(self, property));
        } else {
            out[property->role] = ply_next(&self->values, property->type);
        }
    }
    if (!self->values.has_failed) ply_skip_line(&self->values);
    return DIO_OK;
}

// ---- Faces ----

static dio_status add_face(ply_reader *self, size_t first_corner) {
    polygon_face face = {(uint32_t)first_corner, (uint32_t)(self->corners.count - first_corner)};
    if (self->corner_uvs.count) { // a face may have too few coordinates, or none
        DIO_TRY(dio_builder_reserve(self->builder, &self->corner_uvs, 2 * self->corners.count));
        self->corner_uvs.count = 2 * self->corners.count;
    }
    return dio_builder_push(self->builder, &self->faces, face);
}

static dio_status add_corners(ply_reader *self, const uint32_t *points, size_t count) {
    for (size_t i = 0; i < count; i++) DIO_TRY(dio_builder_push(self->builder, &self->corners, points[i]));
    return add_face(self, self->corners.count - count);
}

// The row's corners are strips, with -1 between them. They stay in the list, where no face has them.
static dio_status add_strips(ply_reader *self, size_t first_corner) {
    for (size_t at = first_corner, end = self->corners.count, length = 0; at < end; at++) {
        const uint32_t *last = &self->corners.items[at];
        length = *last == UINT32_MAX ? 0 : length + 1;
        if (length >= 3)
            DIO_TRY(add_corners(self, (uint32_t[]){last[length % 2 ? -2 : -1], last[length % 2 ? -1 : -2], *last}, 3));
    }
    return DIO_OK;
}

static dio_status add_faces_of_row(ply_reader *self, const ply_element *element, size_t first_corner,
                                   const double *row) {
    switch (element->kind) {
    case PLY_FACES: return add_face(self, first_corner);
    case PLY_STRIPS: return add_strips(self, first_corner);
    case PLY_EDGES: return add_corners(self, (uint32_t[]){index_of(row[ROLE_FROM]), index_of(row[ROLE_TO])}, 2);
    default: return DIO_OK;
    }
}

// ---- Tables ----

// Leaves the width 0 if the table lacks a column, or if an earlier table gave the attribute.
static dio_status open_group(ply_reader *self, const ply_element *element, column_group *group) {
    bool is_for_faces = element->kind == PLY_FACES && group->first == ROLE_RED && !self->faces.count;
    bool is_there = !group->attribute->values && (element->kind == PLY_VERTICES || is_for_faces);
    for (size_t i = 0; i < group->width; i++) is_there &= element->types[group->first + i] != PLY_NONE;
    if (!is_there) group->width = 0;
    if (!is_there) return DIO_OK;
    bool is_double = group->first == ROLE_X && (self->values.is_text || element->types[ROLE_X] != PLY_FLOAT);
    size_t count = (size_t)element->count;
    DIO_TRY(dio_builder_borrow(self->builder, count, group->width * (is_double ? sizeof(double) : sizeof(float)),
                               &group->values));
    *group->attribute = (polygon_attribute){
        group->values, count, NULL, 0, group->width, is_for_faces ? PER_FACE : PER_POINT, is_double};
    ply_type type = element->types[ROLE_RED];
    float range = type == PLY_UINT16 ? 65535.0f : type >= PLY_FLOAT ? 1.0f : 255.0f;
    if (group->first == ROLE_RED) self->mesh.color_range = range;
    return DIO_OK;
}

static void store_group(const column_group *group, size_t index, const double *row) {
    for (size_t k = 0, at = index * group->width; k < group->width; k++, at++) {
        if (group->attribute->is_double) {
            ((double *)group->values)[at] = row[group->first + k];
        } else {
            ((float *)group->values)[at] = (float)row[group->first + k];
        }
    }
}

static dio_status make_room_for_faces(ply_reader *self, const ply_element *element) {
    if (element->kind != PLY_FACES || self->faces.count) return DIO_OK;
    DIO_TRY(dio_builder_reserve(self->builder, &self->faces, (size_t)element->count));
    DIO_TRY(dio_builder_reserve(self->builder, &self->corners, 3 * (size_t)element->count));
    if (!element->types[ROLE_TEXTURE]) return DIO_OK;
    self->textured_face_count = (size_t)element->count;
    return dio_builder_borrow(self->builder, self->textured_face_count, sizeof(uint32_t), &self->face_textures);
}

static dio_status read_table(ply_reader *self, const ply_element *element) {
    polygon_mesh *mesh = &self->mesh;
    column_group groups[] = {{&mesh->positions, ROLE_X, 3, NULL},
                             {&mesh->normals, ROLE_NX, 3, NULL},
                             {&mesh->uvs[0], ROLE_U, 2, NULL},
                             {&mesh->colors, ROLE_RED, 3, NULL}};
    size_t room = (size_t)(self->values.end - self->values.next), columns = columns_to_read(self, element);
    if (element->count > room) { // no row is shorter than a byte
        return dio_fail(DIO_MODEL_INVALID, "",
                        "the PLY is truncated: its header says %llu rows, and %zu bytes are left",
                        (unsigned long long)element->count, room);
    }
    for (size_t i = 0; i < DIO_COUNT_OF(groups); i++) DIO_TRY(open_group(self, element, &groups[i]));
    DIO_TRY(make_room_for_faces(self, element));
    double row[ROLE_COUNT] = {0};
    for (size_t i = 0; i < element->count; i++) {
        size_t first_corner = self->corners.count;
        DIO_TRY(read_row(self, element, columns, row));
        if (self->values.has_failed) return explain_failure(self, element, i);
        for (size_t k = 0; k < DIO_COUNT_OF(groups); k++) store_group(&groups[k], i, row);
        if (element->kind == PLY_FACES && self->faces.count < self->textured_face_count)
            self->face_textures[self->faces.count] = index_of(row[ROLE_TEXTURE]);
        DIO_TRY(add_faces_of_row(self, element, first_corner, row));
    }
    return DIO_OK;
}

// Tables that hold nothing to draw are read only on the way to one that does.
static dio_status read_tables(ply_reader *self) {
    const ply_element *last = NULL;
    for (ply_element *element = self->header.first; element; element = element->next) {
        if (element->types[ROLE_SPLAT]) return dio_refuse_splats();
        if (element->kind == PLY_EDGES && !(element->types[ROLE_FROM] && element->types[ROLE_TO]))
            element->kind = PLY_OTHERS;
        if (element->kind != PLY_OTHERS) last = element;
    }
    for (const ply_element *element = self->header.first; last && element != last->next; element = element->next) {
        if (element->count && element->property_count) DIO_TRY(read_table(self, element));
    }
    if (self->mesh.positions.values) return DIO_OK;
    return dio_fail(DIO_MODEL_INVALID, "", "the PLY has no vertices with x, y and z");
}

// ---- The model ----

static float greatest_of(const polygon_attribute *attribute) {
    float greatest = 0;
    for (size_t i = 0; i < attribute->count * attribute->width; i++)
        greatest = fmaxf(greatest, fabsf(((const float *)attribute->values)[i]));
    return greatest;
}

// Scanners write normals of zero where they have none, bytes as floats, and bytes in 16 bits.
static void describe_mesh(ply_reader *self) {
    polygon_mesh *mesh = &self->mesh;
    if (greatest_of(&mesh->normals) == 0) mesh->normals = (polygon_attribute){0};
    float brightest = greatest_of(&mesh->colors);
    if (brightest > 2) mesh->color_range = brightest > 255 ? 65535 : 255;
    if (self->corner_uvs.count)
        mesh->uvs[0] =
            (polygon_attribute){self->corner_uvs.items, self->corner_uvs.count / 2, .width = 2, .rate = PER_CORNER};
    mesh->origin = dio_origin_for(&mesh->positions);
    mesh->face_size = 1;
    mesh->face_count = mesh->corner_count = mesh->positions.count;
    if (!self->corners.count) return;
    mesh->faces = self->faces.items, mesh->face_count = self->faces.count;
    mesh->corner_points = self->corners.items, mesh->corner_count = self->corners.count;
}

static dio_status add_textured_material(model_files *files, const char *name, bool has_colors, uint32_t *out) {
    model_material material = dio_matte_material();
    if (has_colors) material.drawn.base_color = (dio_rgba){1, 1, 1, 1};
    texture_use texture = dio_no_texture();
    loose_maps maps = dio_no_loose_maps();
    DIO_TRY(dio_add_named_image(files, "", name, (model_bytes){0}, &texture.image));
    dio_set_map(&material, DIO_MAP_BASE_COLOR, &texture);
    *out = count_in(files->builder->model, DIO_MODEL_MATERIALS);
    return dio_builder_add_loose_material(files->builder, name, &material, &maps);
}

static dio_status add_mesh(ply_reader *self, model_files *files) {
    model_builder *builder = self->builder;
    uint32_t pictures = self->mesh.uvs[0].values ? self->header.texture_count : 0, *materials = NULL, mesh = 0;
    const uint32_t *slots = pictures && self->textured_face_count == self->mesh.face_count ? self->face_textures : NULL;
    bool is_pictured = false;
    if (pictures) DIO_TRY(dio_has_named_image(files, "", self->header.textures[0], &is_pictured));
    if (is_pictured) self->mesh.colors = (polygon_attribute){0}; // a scan's are the same picture again, and coarser
    polygon_parts parts;
    plain_materials plain = {0};
    DIO_TRY(dio_split_polygons(builder, &self->mesh, slots, slots ? pictures : 0, &parts));
    DIO_TRY(dio_builder_borrow(builder, parts.count, sizeof *materials, &materials));
    for (uint32_t i = 0; i < parts.count; i++) {
        const polygon_part *part = &parts.items[i];
        DIO_TRY(part->slot < pictures ? add_textured_material(files, self->header.textures[part->slot],
                                                              self->mesh.colors.values, &materials[i])
                                      : dio_plain_material_for(builder, &plain, part, &materials[i]));
    }
    DIO_TRY(dio_add_polygon_mesh(builder, NULL, parts, materials, NULL, &mesh));
    return dio_add_mesh_node(builder, NULL, mesh, DIO_NO_INDEX, self->mesh.origin);
}

static dio_status read_ply(ply_reader *self, model_bytes file, model_files *files) {
    DIO_TRY(dio_ply_read_header(file, self->builder, &self->header));
    const char *text = (const char *)file.data;
    self->values = (ply_values){text,
                                text + self->header.size,
                                text + file.size,
                                self->header.encoding == PLY_TEXT,
                                self->header.encoding == PLY_BIG_ENDIAN,
                                false};
    DIO_TRY(read_tables(self));
    describe_mesh(self);
    DIO_TRY(add_mesh(self, files));
    dio_builder_set_space(self->builder, self->header.up, 1);
    return dio_builder_complete(self->builder);
}

dio_status dio_read_ply(model_bytes file, model_files *files, model_builder *builder) {
    ply_reader self = {.builder = builder};
    dio_status status = read_ply(&self, without_byte_order_mark(file), files);
    dio_free(self.corners.items);
    dio_free(self.faces.items);
    dio_free(self.corner_uvs.items);
    return status;
}
