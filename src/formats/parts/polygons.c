// Sorting a mesh's faces into parts, which become its primitives.
#include "formats/parts/polygons.h"

enum { KINDS = 3 }; // points, lines and polygons

typedef struct splitter {
    const polygon_mesh *mesh;
    const uint32_t *face_slots;
    uint32_t slot_count;
    uint32_t *part_of_key; // one more than the index, or 0
    polygon_parts parts;
} splitter;

static size_t key_of(const splitter *self, size_t face, uint32_t corner_count) {
    size_t slot = self->face_slots ? DIO_MIN(self->face_slots[face], self->slot_count) : self->slot_count;
    return slot * KINDS + DIO_MIN(corner_count, KINDS) - 1;
}

static dio_status count_face(splitter *self, size_t index, polygon_face face) {
    static const dio_topology topologies[KINDS] = {DIO_POINT_LIST, DIO_LINE_LIST, DIO_TRIANGLE_LIST};
    size_t key = key_of(self, index, face.corner_count);
    if (!self->part_of_key[key]) {
        self->parts.items[self->parts.count] =
            (polygon_part){self->mesh, .least_point = UINT32_MAX, .is_in_order = true,
                           .topology = topologies[key % KINDS], .slot = (uint32_t)(key / KINDS)};
        self->part_of_key[key] = ++self->parts.count;
    }
    polygon_part *part = &self->parts.items[self->part_of_key[key] - 1];
    part->is_in_order &= face.corner_count == 3 && face.first_corner == 3 * part->face_count;
    part->face_count++;
    part->corner_count += face.corner_count;
    part->index_count += face.corner_count < 3 ? face.corner_count : 3 * ((size_t)face.corner_count - 2);
    part->largest_face = DIO_MAX(part->largest_face, face.corner_count);
    for (uint32_t i = 0; i < face.corner_count; i++) {
        uint32_t point = point_of(self->mesh, face.first_corner + i);
        part->least_point = DIO_MIN(part->least_point, point);
        part->greatest_point = DIO_MAX(part->greatest_point, point);
    }
    if (part->greatest_point < self->mesh->positions.count) return DIO_OK;
    return dio_fail(DIO_MODEL_INVALID, "",
                    "face %zu, counted from 0, names a vertex that is not there: the mesh has %zu", index,
                    self->mesh->positions.count);
}

static dio_status list_faces(model_builder *builder, splitter *self) {
    if (self->parts.count == 1 && self->parts.items->face_count == self->mesh->face_count) return DIO_OK;
    for (polygon_part *part = self->parts.items; part < self->parts.items + self->parts.count; part++) {
        DIO_TRY(dio_builder_borrow(builder, part->face_count, sizeof *part->faces, &part->faces));
        part->face_count = 0;
    }
    for (size_t i = 0; i < self->mesh->face_count; i++) {
        uint32_t corner_count = face_of(self->mesh, i).corner_count;
        if (!corner_count) continue;
        polygon_part *part = &self->parts.items[self->part_of_key[key_of(self, i, corner_count)] - 1];
        part->faces[part->face_count++] = (uint32_t)i;
    }
    return DIO_OK;
}

static dio_status add_source(model_builder *builder, polygon_part *part) {
    const polygon_mesh *mesh = part->mesh;
    const polygon_attribute *others[] = {&mesh->normals, &mesh->uvs[0], &mesh->uvs[1], &mesh->colors};
    static const size_t sizes[] = {sizeof(dio_vec3), sizeof(dio_vec2), sizeof(dio_vec2), sizeof(dio_rgba)};
    bool is_surface = part->topology == DIO_TRIANGLE_LIST, splits_points = false;
    size_t size = sizeof(dio_vec3) + mesh->influences * (sizeof *mesh->joints + sizeof *mesh->weights);
    for (size_t i = 0; i < DIO_COUNT_OF(others); i++) {
        size += others[i]->values ? sizes[i] : 0;
        splits_points |= others[i]->values && (others[i]->rate == PER_CORNER || others[i]->rate == PER_FACE);
    }
    for (size_t i = 0; i < mesh->shape_count; i++)
        size += sizeof(dio_vec3) * (mesh->shapes[i].normal_offsets.values ? 2 : 1);
    size_t points = (size_t)part->greatest_point - part->least_point + 1;
    vertex_source source = {dio_read_polygon_part,
                            part,
                            (double)(splits_points ? part->corner_count : DIO_MIN(points, part->corner_count)),
                            (double)part->index_count,
                            size,
                            .needs_normals = is_surface && !mesh->normals.values,
                            .lacks_tangents = is_surface};
    return dio_builder_add_source(builder, &source, &part->source);
}

dio_status dio_split_polygons(model_builder *builder, const polygon_mesh *mesh, const uint32_t *face_slots,
                              uint32_t slot_count, polygon_parts *out) {
    DIO_TRY(dio_check_model_limit((double)DIO_MAX(mesh->corner_count, mesh->face_count), "corners in one mesh",
                                  INT32_MAX, "fixed"));
    splitter self = {mesh, face_slots, slot_count, NULL, {0}};
    size_t keys = ((size_t)slot_count + 1) * KINDS;
    DIO_TRY(dio_builder_borrow(builder, keys, sizeof *self.part_of_key, &self.part_of_key));
    DIO_TRY(dio_builder_borrow(builder, DIO_MIN(keys, mesh->face_count), sizeof *self.parts.items, &self.parts.items));
    for (size_t i = 0; i < mesh->face_count; i++) {
        polygon_face face = face_of(mesh, i);
        if (face.corner_count) DIO_TRY(count_face(&self, i, face));
    }
    DIO_TRY(list_faces(builder, &self));
    for (uint32_t i = 0; i < self.parts.count; i++) DIO_TRY(add_source(builder, &self.parts.items[i]));
    *out = self.parts;
    return DIO_OK;
}

dio_status dio_add_polygon_mesh(model_builder *builder, const char *name, polygon_parts parts,
                                const uint32_t *materials, const float *weights, uint32_t *out_mesh) {
    model_mesh mesh = {.weights = weights, .primitive_count = parts.count};
    model_binding *bindings = NULL;
    if (parts.count) mesh.weight_count = (uint32_t)parts.items->mesh->shape_count;
    DIO_TRY(dio_builder_keep(builder, parts.count, sizeof *mesh.primitives, &mesh.primitives));
    DIO_TRY(dio_builder_keep(builder, parts.count, sizeof *bindings, &bindings));
    for (uint32_t i = 0; i < parts.count; i++) {
        bindings[i] =
            (model_binding){.variant = DIO_NO_INDEX, .material = materials[i], .source = parts.items[i].source};
        mesh.primitives[i] = (model_primitive){&bindings[i], 1};
    }
    *out_mesh = count_in(builder->model, DIO_MODEL_MESHES);
    return dio_builder_add_mesh(builder, name, &mesh);
}
