// Meshes, points and plain solids, with their primvars, and the subsets of their faces that have materials of their
// own.
#include "formats/usd/converter.h"

// All that a prim's polygons are made from.
typedef struct mesh_reader {
    converter *converter;
    const usd_stage *stage;
    usd_prim *prim;
    usd_shape shape;
    usd_value points, counts, corners, holes;
    usd_primvar normals, uvs[2], colors;
    bool is_clockwise, is_subdivided;

    // A slot for each subset, and a last one for the other faces.
    uint32_t subset_count;
    usd_value *subsets;
    const usd_material **materials; // each may be NULL
} mesh_reader;

typedef struct shared_parts {
    polygon_mesh polygons;
    polygon_parts parts;
    const float *weights;
} shared_parts;

// ---- Primvars ----

usd_primvar dio_usd_primvar(const usd_stage *stage, const usd_prim *prim, const char *name) {
    for (const usd_prim *owner = prim; owner; owner = owner->parent) {
        usd_primvar found = {.values = dio_usd_value(stage, owner, name)};
        if (!found.values.count) continue;
        found.indices = dio_usd_value(stage, owner, DIO_PATH("%s:indices", name));
        for (const usd_opinion *opinion = owner->opinions; opinion; opinion = opinion->next) {
            const usd_property *property = dio_usd_property(&stage->layers, opinion->spec, name);
            if (property && !found.interpolation) found.interpolation = property->interpolation;
            if (property && !found.element_size) found.element_size = property->element_size;
        }
        if (!found.interpolation) found.interpolation = "";
        if (owner == prim || found.values.count <= DIO_MAX(found.element_size, 1)) return found;
    }
    return (usd_primvar){.interpolation = ""};
}

polygon_attribute dio_usd_polygon_attribute(usd_value value, uint32_t width) {
    if (!has_numbers(&value, width) || value.kind == USD_INTEGERS) return (polygon_attribute){0};
    return (polygon_attribute){value.items, value.count, .width = width, .is_double = value.kind == USD_DOUBLES};
}

static bool has_integers(const usd_value *value) {
    return value->kind == USD_INTEGERS && has_numbers(value, 1);
}

// Where the file does not say what the values are for, their number does.
static polygon_attribute attribute_of(const usd_primvar *primvar, uint32_t width, const polygon_mesh *mesh) {
    polygon_attribute attribute = dio_usd_polygon_attribute(primvar->values, width);
    if (has_integers(&primvar->indices))
        attribute.indices = primvar->indices.items, attribute.index_count = primvar->indices.count;
    size_t count = attribute.indices ? attribute.index_count : attribute.count;
    const char *how = primvar->interpolation;
    bool is_unsaid = !*how && count != mesh->positions.count;
    if (strcmp(how, "faceVarying") == 0 || (is_unsaid && count == mesh->corner_count)) attribute.rate = PER_CORNER;
    if (strcmp(how, "uniform") == 0) attribute.rate = PER_FACE;
    if (strcmp(how, "constant") == 0 || (is_unsaid && count == 1)) attribute.rate = PER_MESH;
    return attribute;
}

// A map that names no primvar, or one that is not there, gets the usual one, or else any that has two numbers.
static usd_primvar find_coordinates(const mesh_reader *self, const char *name) {
    usd_primvar found = dio_usd_primvar(self->stage, self->prim, DIO_PATH("primvars:%s", name));
    if (!has_numbers(&found.values, 2)) found = dio_usd_primvar(self->stage, self->prim, "primvars:st");
    for (const usd_opinion *opinion = self->prim->opinions; opinion; opinion = opinion->next) {
        for (const usd_property *each = opinion->spec->properties; each && !has_numbers(&found.values, 2);
             each = each->next) {
            if (strncmp(each->name, "primvars:", 9) == 0) found = dio_usd_primvar(self->stage, self->prim, each->name);
        }
    }
    return found;
}

// The display colour is for faces without a material. A single one becomes a material: see plain_material.
static void choose_primvars(mesh_reader *self) {
    const char *uv_names[2] = {NULL, NULL}, *color_name = NULL;
    bool has_material = false;
    for (size_t i = 0; i <= self->subset_count; i++) {
        const usd_material *material = self->materials[i];
        if (!material) continue;
        has_material = true;
        for (size_t set = 0; set < 2; set++) uv_names[set] = uv_names[set] ? uv_names[set] : material->uv_names[set];
        if (!color_name) color_name = material->color_name;
    }
    for (size_t set = 0; set < 2; set++)
        self->uvs[set] = uv_names[set] ? find_coordinates(self, uv_names[set]) : (usd_primvar){.interpolation = ""};
    self->colors =
        dio_usd_primvar(self->stage, self->prim, DIO_PATH("primvars:%s", color_name ? color_name : "displayColor"));
    if (!color_name && (has_material || self->colors.values.count < 2))
        self->colors = (usd_primvar){.interpolation = ""};
    self->normals = dio_usd_primvar(self->stage, self->prim, "primvars:normals");
    if (!self->normals.values.count) self->normals = dio_usd_primvar(self->stage, self->prim, "normals");
}

// ---- Materials ----

static dio_status find_material(const mesh_reader *self, const usd_prim *prim, const usd_material **out) {
    usd_prim *bound = NULL;
    for (; prim && !bound; prim = prim->parent) {
        usd_targets targets = dio_usd_targets(self->stage, prim, "material:binding:preview");
        if (!targets.next) targets = dio_usd_targets(self->stage, prim, "material:binding");
        bound = dio_usd_next_target(self->stage, &targets);
    }
    if (bound) DIO_TRY(dio_usd_read_material(self->converter, bound, out));
    if (*out && (*out)->index == DIO_NO_INDEX) *out = NULL;
    return DIO_OK;
}

static bool is_subset(const usd_stage *stage, const usd_prim *prim) {
    return is_type(prim, "GeomSubset") && (dio_usd_targets(stage, prim, "material:binding").next ||
                                           dio_usd_targets(stage, prim, "material:binding:preview").next);
}

static dio_status read_slots(mesh_reader *self) {
    model_builder *builder = self->converter->builder;
    size_t most = 0;
    for (const usd_prim *child = self->prim->children; child; child = child->next) most++;
    DIO_TRY(dio_builder_borrow(builder, most, sizeof *self->subsets, &self->subsets));
    DIO_TRY(dio_builder_borrow(builder, most + 1, sizeof(void *), &self->materials));
    for (const usd_prim *child = self->prim->children; child; child = child->next) {
        if (!is_subset(self->stage, child)) continue;
        self->subsets[self->subset_count] = dio_usd_value(self->stage, child, "indices");
        DIO_TRY(find_material(self, child, &self->materials[self->subset_count++]));
    }
    return find_material(self, self->prim, &self->materials[self->subset_count]);
}

static dio_status plain_material(const mesh_reader *self, const polygon_part *part, uint32_t *out) {
    usd_value color = dio_usd_primvar(self->stage, self->prim, "primvars:displayColor").values;
    usd_value opacity = dio_usd_primvar(self->stage, self->prim, "primvars:displayOpacity").values;
    if (part->mesh->colors.values || !has_numbers(&color, 3))
        return dio_plain_material_for(self->converter->builder, &self->converter->plain, part, out);
    model_material material = dio_matte_material();
    loose_maps maps = dio_no_loose_maps();
    material.drawn.base_color = (dio_rgba){unit_interval(number_at(&color, 0)), unit_interval(number_at(&color, 1)),
                                           unit_interval(number_at(&color, 2)),
                                           has_numbers(&opacity, 1) ? unit_interval(number_at(&opacity, 0)) : 1};
    if (material.drawn.base_color.a < 1) material.drawn.alpha_mode = DIO_ALPHA_BLEND;
    return dio_usd_share_material(self->converter, "", &material, &maps, out);
}

// ---- Polygons ----

static dio_status read_faces(const mesh_reader *self, polygon_mesh *mesh) {
    polygon_face *faces = NULL;
    if (!has_integers(&self->counts) || !has_integers(&self->corners)) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->converter->builder, self->counts.count, sizeof *faces, &faces));
    for (size_t i = 0; i < self->counts.count; i++) {
        uint32_t count = ((const uint32_t *)self->counts.items)[i];
        if (count > self->corners.count - mesh->corner_count)
            return dio_fail(DIO_MODEL_INVALID, "", "its faceVertexCounts need more faceVertexIndices than it has");
        faces[i] = (polygon_face){(uint32_t)mesh->corner_count, count < 3 ? 0 : count};
        mesh->corner_count += count;
    }
    for (size_t i = 0; has_integers(&self->holes) && i < self->holes.count; i++) {
        uint32_t hole = ((const uint32_t *)self->holes.items)[i];
        if (hole < self->counts.count) faces[hole].corner_count = 0;
    }
    mesh->faces = faces, mesh->face_count = self->counts.count, mesh->corner_points = self->corners.items;
    return DIO_OK;
}

static dio_status read_polygons(const mesh_reader *self, polygon_mesh *mesh) {
    model_builder *builder = self->converter->builder;
    *mesh = (polygon_mesh){.positions = dio_usd_polygon_attribute(self->points, 3), .has_linear_colors = true};
    if (self->shape.kind) return dio_usd_make_shape(builder, &self->shape, mesh);
    if (is_type(self->prim, "Points"))
        mesh->face_size = 1, mesh->face_count = mesh->corner_count = mesh->positions.count;
    if (is_type(self->prim, "Mesh") && mesh->positions.count) DIO_TRY(read_faces(self, mesh));
    mesh->is_clockwise = self->is_clockwise;
    mesh->normals = attribute_of(&self->normals, 3, mesh);
    for (size_t set = 0; set < 2; set++) mesh->uvs[set] = attribute_of(&self->uvs[set], 2, mesh);
    mesh->colors = attribute_of(&self->colors, self->colors.values.width == 4 ? 4 : 3, mesh);
    return self->is_subdivided && !mesh->normals.values ? dio_smooth_polygons(builder, mesh, NULL) : DIO_OK;
}

static dio_status make_parts(const mesh_reader *self, shared_parts *out) {
    model_builder *builder = self->converter->builder;
    polygon_mesh *mesh = &out->polygons;
    uint32_t *slots = NULL;
    DIO_TRY(read_polygons(self, mesh));
    if (self->prim->mesh->skeleton) DIO_TRY(dio_usd_read_deformers(self->converter, self->prim, mesh, &out->weights));
    if (self->subset_count) DIO_TRY(dio_builder_borrow(builder, mesh->face_count, sizeof *slots, &slots));
    if (slots) memset(slots, 0xff, mesh->face_count * sizeof *slots);
    for (uint32_t slot = 0; slots && slot < self->subset_count; slot++) {
        const usd_value *faces = &self->subsets[slot];
        for (size_t i = 0; has_integers(faces) && i < faces->count; i++) {
            uint32_t face = ((const uint32_t *)faces->items)[i];
            if (face < mesh->face_count) slots[face] = slot;
        }
    }
    return dio_split_polygons(builder, mesh, slots, self->subset_count, &out->parts);
}

// Instances read the same arrays, so the arrays' addresses tell which prims are alike.
static uint64_t key_of(const mesh_reader *self) {
    const usd_primvar *primvars[] = {&self->normals, &self->uvs[0], &self->uvs[1], &self->colors};
    const void *arrays[] = {self->points.items, self->counts.items, self->corners.items, self->holes.items,
                            self->prim->mesh->skeleton ? self->prim : NULL};
    const bool flags[] = {self->is_clockwise, self->is_subdivided, is_type(self->prim, "Points")};
    uint64_t key =
        dio_hash(dio_hash(dio_hash(0, &self->shape, sizeof self->shape), (const void *)arrays, sizeof arrays), flags,
                 sizeof flags);
    for (size_t i = 0; i < DIO_COUNT_OF(primvars); i++) {
        const void *own[] = {primvars[i]->values.items, primvars[i]->indices.items};
        key = dio_hash(dio_hash(key, (const void *)own, sizeof own), primvars[i]->interpolation,
                       strlen(primvars[i]->interpolation));
    }
    for (size_t i = 0; i < self->subset_count; i++)
        key = dio_hash(key, (const void *)&self->subsets[i].items, sizeof(void *));
    return key;
}

static dio_status add_mesh(const mesh_reader *self) {
    converter *owner = self->converter;
    uint64_t key = key_of(self);
    shared_parts *shared = dio_table_get(&owner->parts, key);
    if (!shared) {
        DIO_TRY(dio_builder_borrow(owner->builder, 1, sizeof *shared, &shared));
        DIO_TRY(make_parts(self, shared));
        DIO_TRY(dio_table_put(&owner->parts, key, shared));
    }
    uint32_t *materials = NULL;
    if (!shared->parts.count) return DIO_OK;
    DIO_TRY(dio_builder_borrow(owner->builder, shared->parts.count, sizeof *materials, &materials));
    for (size_t i = 0; i < shared->parts.count; i++) {
        const usd_material *material = self->materials[DIO_MIN(shared->parts.items[i].slot, self->subset_count)];
        if (material) materials[i] = material->index;
        if (!material) DIO_TRY(plain_material(self, &shared->parts.items[i], &materials[i]));
    }
    usd_mesh *mesh = self->prim->mesh;
    key = dio_hash(key, materials, shared->parts.count * sizeof *materials);
    mesh->index = (uint32_t)(uintptr_t)dio_table_get(&owner->meshes, key) - 1;
    mesh->is_skinned = shared->polygons.influences, mesh->shape_count = shared->polygons.shape_count;
    if (mesh->index != DIO_NO_INDEX) return DIO_OK;
    DIO_TRY(dio_add_polygon_mesh(owner->builder, self->prim->name, shared->parts, materials, shared->weights,
                                 &mesh->index));
    return dio_table_put(&owner->meshes, key, (void *)((uintptr_t)mesh->index + 1));
}

// A subdivision surface is drawn as its cage, with smooth shading.
static dio_status read_mesh(mesh_reader *self) {
    const usd_stage *stage = self->stage;
    const usd_prim *prim = self->prim;
    const char *scheme = dio_usd_text(stage, prim, "subdivisionScheme");
    self->points = dio_usd_value(stage, prim, "points");
    self->counts = dio_usd_value(stage, prim, "faceVertexCounts");
    self->corners = dio_usd_value(stage, prim, "faceVertexIndices");
    self->holes = dio_usd_value(stage, prim, "holeIndices");
    self->is_clockwise = strcmp(dio_usd_text(stage, prim, "orientation"), "leftHanded") == 0;
    self->is_subdivided = strcmp(scheme, "catmullClark") == 0 || strcmp(scheme, "loop") == 0;
    prim->mesh->skeleton = dio_usd_inherited_target(stage, prim, "skel:skeleton");
    if (count_samples(dio_usd_attribute(stage, prim, "points")) > 1)
        DIO_TRY(dio_builder_warn(self->converter->builder, "",
                                 "the points of <%.200s> change with time, and are shown as they start", prim->path));
    DIO_TRY(read_slots(self));
    choose_primvars(self);
    return add_mesh(self);
}

dio_status dio_usd_read_mesh(converter *self, usd_prim *prim) {
    if (prim->mesh) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *prim->mesh, &prim->mesh));
    prim->mesh->index = DIO_NO_INDEX;
    mesh_reader reader = {self, &self->stage, prim, .shape = dio_usd_shape_of(&self->stage, prim)};
    if (is_type(prim, "BasisCurves") || is_type(prim, "NurbsCurves") || is_type(prim, "NurbsPatch") ||
        is_type(prim, "Volume"))
        return dio_builder_warn(self->builder, "", "<%.200s> is of the type %s, and is left out", prim->path,
                                prim->type);
    if (strncmp(prim->type, "ParticleField", 13) == 0) return dio_refuse_splats();
    if (!reader.shape.kind && !is_type(prim, "Mesh") && !is_type(prim, "Points")) return DIO_OK;
    dio_status status = read_mesh(&reader);
    return status == DIO_MODEL_INVALID ? dio_fail(status, "", "<%.300s>: %s", prim->path, dio_last_error()->message)
                                       : status;
}
