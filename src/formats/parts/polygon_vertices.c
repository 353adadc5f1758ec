// One part's vertices. Corners at one point whose attributes are all equal share a vertex.
#include "formats/parts/polygons.h"

#include <diorama/color.h>

#include <string.h>

// The tip of a cone may have thousands of normals. Comparing with only the latest few keeps the time linear.
enum { MOST_COMPARED = 32, MOST_ATTRIBUTES = 4 };
#define NONE UINT32_MAX

typedef struct vertex {
    uint32_t point, corner, face; // the first that has it
    uint32_t next;                // in its bucket
} vertex;

typedef struct assembler {
    const polygon_part *part;
    const polygon_mesh *mesh;
    dio_arena *arena;
    const polygon_attribute *splitting[MOST_ATTRIBUTES]; // those that can differ at one point
    size_t splitting_count;
    uint32_t *buckets; // by the low bits of a point: one more than its latest vertex
    uint32_t mask;
    vertex *vertices; // NULL if they are the points
    uint32_t count;
} assembler;

// NONE if it is out of range.
static uint32_t value_at(const polygon_attribute *attribute, const vertex *at) {
    const uint32_t entries[] = {
        [PER_POINT] = at->point, [PER_CORNER] = at->corner, [PER_FACE] = at->face, [PER_MESH] = 0};
    uint32_t entry = entries[attribute->rate];
    if (attribute->indices) entry = entry < attribute->index_count ? attribute->indices[entry] : NONE;
    return entry < attribute->count ? entry : NONE;
}

// ---- Numbering ----

static bool are_equal(const assembler *self, const vertex *a, const vertex *b) {
    for (size_t i = 0; i < self->splitting_count; i++) {
        const polygon_attribute *attribute = self->splitting[i];
        uint32_t first = value_at(attribute, a), second = value_at(attribute, b);
        // A corner without a normal takes its face's.
        if (first == NONE && attribute == &self->mesh->normals && a->face != b->face) return false;
        if (first == second) continue;
        if (first == NONE || second == NONE) return false;
        for (size_t k = 0; k < attribute->width; k++) {
            if (number_of(attribute, first, k) != number_of(attribute, second, k)) return false;
        }
    }
    return true;
}

static uint32_t find_vertex(assembler *self, uint32_t corner, uint32_t face) {
    vertex wanted = {point_of(self->mesh, corner), corner, face, 0};
    uint32_t *bucket = &self->buckets[wanted.point & self->mask];
    for (uint32_t at = *bucket, tried = 0; at && tried < MOST_COMPARED; at = self->vertices[at - 1].next, tried++) {
        const vertex *other = &self->vertices[at - 1];
        if (other->point == wanted.point && are_equal(self, other, &wanted)) return at - 1;
    }
    wanted.next = *bucket;
    self->vertices[self->count] = wanted;
    *bucket = ++self->count;
    return self->count - 1;
}

static dio_status number_vertices(assembler *self, uint32_t *indices) {
    const polygon_part *part = self->part;
    uint32_t *own = dio_arena_allocate(self->arena, part->largest_face, sizeof *own);
    polygon_corner *room = dio_arena_allocate(self->arena, part->largest_face, sizeof *room);
    if (!own || !room) return DIO_OUT_OF_MEMORY;
    uint32_t *next = indices;
    for (uint32_t i = 0; i < part->face_count; i++) {
        uint32_t index = part->faces ? part->faces[i] : i;
        polygon_face face = face_of(self->mesh, index);
        uint32_t *found = face.corner_count > 3 ? own : next;
        for (uint32_t k = 0; k < face.corner_count; k++) found[k] = find_vertex(self, face.first_corner + k, index);
        if (face.corner_count <= 3) {
            next += face.corner_count;
            continue;
        }
        dio_triangulate(self->mesh, face, room, next);
        for (size_t k = 0; k < 3 * ((size_t)face.corner_count - 2); k++, next++) *next = own[*next];
    }
    bool turns = self->mesh->is_clockwise && part->topology == DIO_TRIANGLE_LIST;
    for (uint32_t *corner = indices; turns && corner < next; corner += 3) {
        uint32_t second = corner[1];
        corner[1] = corner[2], corner[2] = second;
    }
    return DIO_OK;
}

// ---- Attributes ----

static dio_vec3 normal_at(const polygon_mesh *mesh, const vertex *at) {
    uint32_t value = value_at(&mesh->normals, at);
    dio_dvec3 normal = value == NONE ? (dio_dvec3){0} : vector_of(&mesh->normals, value);
    if (!(dio_dlength(normal) > 1e-20 && dio_dlength(normal) < INFINITY))
        normal = dio_dscale(dio_polygon_area(mesh, face_of(mesh, at->face)), mesh->is_clockwise ? -1 : 1);
    bool is_point = face_of(mesh, at->face).corner_count == 1; // for which no normal is better than a wrong one
    return dio_dlength(normal) > 0 || is_point ? dio_narrow3(dio_dnormalize(normal)) : (dio_vec3){0, 0, 1};
}

static dio_vec2 uv_at(const polygon_attribute *uvs, const vertex *at) {
    uint32_t value = value_at(uvs, at);
    if (value == NONE) return (dio_vec2){0, 1};
    return (dio_vec2){(float)number_of(uvs, value, 0), (float)(1 - number_of(uvs, value, 1))};
}

static dio_rgba color_at(const polygon_mesh *mesh, const vertex *at) {
    uint32_t value = value_at(&mesh->colors, at);
    float parts[4] = {1, 1, 1, 1}, range = mesh->color_range != 0 ? mesh->color_range : 1;
    for (size_t k = 0; value != NONE && k < mesh->colors.width; k++) {
        float part = (float)number_of(&mesh->colors, value, k) / range;
        parts[k] = part > 0 ? DIO_MIN(part, 1) : 0;
    }
    dio_rgb rgb =
        mesh->has_linear_colors ? (dio_rgb){parts[0], parts[1], parts[2]} : dio_srgb(parts[0], parts[1], parts[2]);
    return (dio_rgba){rgb.r, rgb.g, rgb.b, parts[3]};
}

// NULL if it is not wanted, or after setting *status.
static void *allocate_if(const assembler *self, bool is_wanted, size_t item_size, dio_status *status) {
    void *array = is_wanted && !*status ? dio_arena_allocate(self->arena, self->count, item_size) : NULL;
    if (is_wanted && !array) *status = DIO_OUT_OF_MEMORY;
    return array;
}

static dio_status gather_attributes(const assembler *self, dio_mesh_data *out) {
    const polygon_mesh *mesh = self->mesh;
    size_t influences = mesh->influences;
    dio_status status = DIO_OK;
    bool has_normals = mesh->normals.values && self->part->topology != DIO_LINE_LIST;
    dio_vec3 *positions = allocate_if(self, true, sizeof *positions, &status);
    dio_vec3 *normals = allocate_if(self, has_normals, sizeof *normals, &status);
    dio_vec2 *uv0 = allocate_if(self, mesh->uvs[0].values, sizeof *uv0, &status);
    dio_vec2 *uv1 = allocate_if(self, mesh->uvs[1].values, sizeof *uv1, &status);
    dio_rgba *colors = allocate_if(self, mesh->colors.values, sizeof *colors, &status);
    uint16_t *joints = allocate_if(self, influences, influences * sizeof *joints, &status);
    float *weights = allocate_if(self, influences, influences * sizeof *weights, &status);
    DIO_TRY(status);
    for (size_t i = 0; i < self->count; i++) {
        const vertex *at = self->vertices ? &self->vertices[i] : &(vertex){.point = (uint32_t)i};
        positions[i] = dio_narrow3(dio_dsub(vector_of(&mesh->positions, at->point), mesh->origin));
        if (normals) normals[i] = normal_at(mesh, at);
        if (uv0) uv0[i] = uv_at(&mesh->uvs[0], at);
        if (uv1) uv1[i] = uv_at(&mesh->uvs[1], at);
        if (colors) colors[i] = color_at(mesh, at);
        if (!influences) continue;
        memcpy(joints + i * influences, mesh->joints + at->point * influences, influences * sizeof *joints);
        memcpy(weights + i * influences, mesh->weights + at->point * influences, influences * sizeof *weights);
    }
    out->positions = positions, out->normals = normals, out->uv0 = uv0, out->uv1 = uv1, out->colors = colors;
    out->joints = joints, out->weights = weights, out->influences = mesh->influences;
    return DIO_OK;
}

static const dio_vec3 *spread_offsets(const assembler *self, const polygon_shape *shape, const polygon_attribute *from,
                                      dio_status *status) {
    dio_vec3 *offsets = allocate_if(self, from->values, sizeof *offsets, status);
    for (size_t i = 0; offsets && i < DIO_MIN(from->count, shape->offsets.count); i++) {
        uint32_t point = shape->points ? shape->points[i] : (uint32_t)i;
        for (uint32_t at = self->buckets[point & self->mask]; at; at = self->vertices[at - 1].next) {
            if (self->vertices[at - 1].point == point)
                offsets[at - 1] = dio_narrow3(dio_dscale(vector_of(from, i), shape->shares ? shape->shares[i] : 1));
        }
    }
    return offsets;
}

static dio_status gather_shapes(const assembler *self, dio_mesh_data *out) {
    dio_morph_target *targets = dio_arena_allocate(self->arena, self->mesh->shape_count, sizeof *targets);
    dio_status status = targets ? DIO_OK : DIO_OUT_OF_MEMORY;
    for (size_t i = 0; !status && i < self->mesh->shape_count; i++) {
        const polygon_shape *shape = &self->mesh->shapes[i];
        targets[i].positions = spread_offsets(self, shape, &shape->offsets, &status);
        if (out->normals) targets[i].normals = spread_offsets(self, shape, &shape->normal_offsets, &status);
    }
    out->morph_targets = targets, out->morph_target_count = self->mesh->shape_count;
    return status;
}

static dio_status assemble(assembler *self, model_vertices *out) {
    const polygon_part *part = self->part;
    size_t wanted = DIO_MIN((size_t)part->greatest_point - part->least_point + 1, part->corner_count);
    while (self->mask < wanted - 1) self->mask = self->mask * 2 + 1;
    self->buckets = dio_arena_allocate(self->arena, (size_t)self->mask + 1, sizeof *self->buckets);
    uint32_t *indices = dio_arena_allocate(self->arena, part->index_count, sizeof *indices);
    if (!self->buckets || !indices) return DIO_OUT_OF_MEMORY;
    DIO_TRY(number_vertices(self, indices));
    out->data.topology = part->topology;
    out->data.indices = indices, out->data.index_count = (uint32_t)part->index_count;
    out->file_vertex_count = out->data.vertex_count = self->count;
    DIO_TRY(gather_attributes(self, &out->data));
    return gather_shapes(self, &out->data);
}

// A scan's triangles are ready as they are. Making its normals will drop any points that they do not use.
static bool is_ready(const assembler *self) {
    const polygon_mesh *mesh = self->mesh;
    const polygon_part *part = self->part;
    return part->is_in_order && !self->splitting_count && !mesh->normals.values && !mesh->shape_count &&
           !mesh->is_clockwise && !part->least_point && part->greatest_point < part->corner_count;
}

dio_status dio_read_polygon_part(void *part, model_vertices *out) {
    assembler self = {.part = part, .mesh = ((const polygon_part *)part)->mesh, .arena = &out->arena};
    const polygon_attribute *attributes[] = {&self.mesh->normals, &self.mesh->uvs[0], &self.mesh->uvs[1],
                                             &self.mesh->colors};
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        bool can_differ = attributes[i]->rate == PER_CORNER || attributes[i]->rate == PER_FACE;
        if (attributes[i]->values && can_differ) self.splitting[self.splitting_count++] = attributes[i];
    }
    if (is_ready(&self) && self.mesh->corner_points) {
        out->data.indices = self.mesh->corner_points, out->data.index_count = (uint32_t)self.part->index_count;
        out->file_vertex_count = out->data.vertex_count = self.count = self.part->greatest_point + 1;
        return gather_attributes(&self, &out->data);
    }
    self.vertices = dio_allocate_raw(self.part->corner_count, sizeof *self.vertices); // of which most is never touched
    dio_status status = self.vertices ? assemble(&self, out) : DIO_OUT_OF_MEMORY;
    dio_free(self.vertices);
    return status;
}
