// Decodes a recipe's vertices: its indices as a list, and only the vertices that they use.
#include "base/vector.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/influences.h"
#include "formats/gltf/recipe.h"

#include <stdlib.h>

typedef struct decoder {
    const gltf_recipe *recipe;
    dio_arena *arena;
    gltf_accessor streams[STREAM_COUNT]; // with a width of 0 where there is none
    uint32_t file_vertex_count;
    uint32_t *indices; // NULL takes the vertices in order
    uint32_t *rows;    // the file's vertex behind each of the mesh's; NULL if they are the same
    dio_mesh_data data;
    const char *warning;
} decoder;

#define ALLOCATE(self, pointer, count)                                           \
    do {                                                                         \
        (pointer) = dio_arena_allocate((self)->arena, count, sizeof *(pointer)); \
        if (!(pointer)) return DIO_OUT_OF_MEMORY;                                \
    } while (0)

// `key` is inside the primitive.
static dio_status reject(const char *key, const char *message) {
    return dio_fail(DIO_GLTF_INVALID, key, "%s", message);
}

// ---- Sources ----

static const char draco_key[] = "extensions.KHR_draco_mesh_compression";

static dio_status take_from_draco(decoder *self, const dio_draco *decoded, dio_draco_size size) {
    // Seams may have added points to those that the stream's header told of.
    double unpaid = fmax(size.points - self->recipe->vertex_count, 0);
    DIO_TRY(dio_builder_spend(self->recipe->builder, unpaid * (double)self->recipe->vertex_size));
    self->file_vertex_count = size.points;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        gltf_accessor *stream = &self->streams[i];
        uint32_t id = self->recipe->from.draco_ids[i];
        if (!stream->width || id == DIO_NO_INDEX) continue;
        void *elements = dio_arena_allocate(self->arena, size.points, stream->element_size);
        if (!elements) return DIO_OUT_OF_MEMORY;
        if (!dio_draco_read_attribute(decoded, id, (int)stream->component, stream->width, elements)) {
            return reject(draco_key, DIO_PATH("the Draco data has no attribute %u that fits its accessor", id));
        }
        stream->data = elements, stream->stride = stream->element_size, stream->count = size.points;
    }
    if (!size.triangles) return DIO_OK;
    self->data.index_count = size.triangles * 3;
    ALLOCATE(self, self->indices, self->data.index_count);
    dio_draco_read_indices(decoded, self->indices);
    return DIO_OK;
}

static dio_status decode_draco(decoder *self, model_bytes bytes) {
    dio_draco_size size = {0};
    dio_draco *decoded = dio_draco_decode(bytes.data, bytes.size, &size);
    if (!decoded) return reject(draco_key, "the Draco data is damaged");
    dio_status status = take_from_draco(self, decoded, size);
    dio_draco_free(decoded);
    return status;
}

static dio_status read_indices(decoder *self, const gltf_accessor *accessor) {
    self->data.index_count = accessor->count;
    ALLOCATE(self, self->indices, accessor->count);
    for (size_t i = 0; i < accessor->count; i++) self->indices[i] = dio_gltf_index_at(accessor, i);
    return DIO_OK;
}

static dio_status open_sources(decoder *self) {
    const gltf_sources *from = &self->recipe->from;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (from->streams[i]) self->streams[i] = *from->streams[i];
        // Directions, colours and weights are fractions even where an accessor of integers forgets to say so.
        if (i == STREAM_NORMAL || i == STREAM_TANGENT || i >= STREAM_COLOR) {
            self->streams[i].is_normalized = i < STREAM_JOINTS || i >= STREAM_WEIGHTS;
        }
    }
    self->file_vertex_count = self->streams[STREAM_POSITION].count;
    if (from->draco) DIO_TRY(decode_draco(self, from->draco->bytes));
    if (!from->draco && from->indices) DIO_TRY(read_indices(self, from->indices));
    self->data.vertex_count = self->file_vertex_count;
    for (size_t i = 0; i < self->data.index_count; i++) {
        if (self->indices[i] < self->file_vertex_count) continue;
        return reject("indices", DIO_PATH("index %u, at position %zu, is out of range: there are %u vertices",
                                          self->indices[i], i, self->file_vertex_count));
    }
    return DIO_OK;
}

// ---- Topology ----

// Which of `count` vertices in order is a corner of an element of a strip, loop or fan (glTF 2.0, section 3.7.2.1).
static uint32_t corner_of(gltf_mode mode, uint32_t element, uint32_t corner, uint32_t count) {
    switch (mode) {
    case DRAW_LINE_LOOP:
    case DRAW_LINE_STRIP: return (element + corner) % count;
    case DRAW_TRIANGLE_STRIP: return element + (corner && element % 2 ? 3 - corner : corner);
    default: return corner == 2 ? 0 : element + corner + 1;
    }
}

// Strips, loops and fans become lists.
static dio_status make_list(decoder *self, uint32_t *out_elements) {
    const gltf_sources *from = &self->recipe->from;
    gltf_mode mode = from->draco && self->indices && from->mode > DRAW_TRIANGLES ? DRAW_TRIANGLES : from->mode;
    uint32_t corners = mode == DRAW_POINTS ? 1 : mode < DRAW_TRIANGLES ? 2 : 3;
    uint32_t *length = self->indices ? &self->data.index_count : &self->data.vertex_count, count = *length;
    bool is_list = mode == DRAW_POINTS || mode == DRAW_LINES || mode == DRAW_TRIANGLES;
    uint32_t elements = is_list           ? count / corners
                        : count < corners ? 0
                                          : count - corners + 1 + (mode == DRAW_LINE_LOOP);
    self->data.topology = corners == 1 ? DIO_POINT_LIST : corners == 2 ? DIO_LINE_LIST : DIO_TRIANGLE_LIST;
    *out_elements = elements;
    if (is_list) {
        *length = elements * corners;
        return DIO_OK;
    }

    uint32_t *list = NULL;
    ALLOCATE(self, list, (size_t)elements * corners);
    for (uint32_t i = 0; i < elements * corners; i++) {
        uint32_t position = corner_of(mode, i / corners, i % corners, count);
        list[i] = self->indices ? self->indices[position] : position;
    }
    self->indices = list;
    self->data.index_count = elements * corners;
    return DIO_OK;
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// For a primitive that takes a few vertices of many that it shares: the cost must not depend on their number.
static dio_status compact_by_sorting(decoder *self) {
    uint32_t count = self->data.index_count, used = 0;
    ALLOCATE(self, self->rows, count);
    for (size_t i = 0; i < count; i++) self->rows[i] = self->indices[i];
    qsort(self->rows, count, sizeof *self->rows, compare_indices);
    for (size_t i = 0; i < count; i++) {
        if (!used || self->rows[i] != self->rows[used - 1]) self->rows[used++] = self->rows[i];
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t *row = bsearch(&self->indices[i], self->rows, used, sizeof *row, compare_indices);
        self->indices[i] = (uint32_t)(row - self->rows);
    }
    self->data.vertex_count = used;
    return DIO_OK;
}

static dio_status compact(decoder *self) {
    if (!self->indices) return DIO_OK;
    if (self->data.index_count < self->data.vertex_count / 8) return compact_by_sorting(self);
    uint32_t *places = NULL, used = 0;
    ALLOCATE(self, places, self->data.vertex_count);
    ALLOCATE(self, self->rows, DIO_MIN(self->data.vertex_count, self->data.index_count));
    for (size_t i = 0; i < self->data.index_count; i++) places[self->indices[i]] = 1;
    for (uint32_t vertex = 0; vertex < self->data.vertex_count; vertex++) {
        if (!places[vertex]) continue;
        places[vertex] = used;
        self->rows[used++] = vertex;
    }
    for (size_t i = 0; i < self->data.index_count; i++) self->indices[i] = places[self->indices[i]];
    self->data.vertex_count = used;
    return DIO_OK;
}

// ---- Attributes ----

// Decodes the mesh's vertices of one stream, `width` floats apart. Without the stream, *out is NULL.
static dio_status gather(decoder *self, const gltf_accessor *stream, size_t width, float **out) {
    *out = NULL;
    if (!stream || !stream->width) return DIO_OK;
    if (stream->count < self->file_vertex_count) {
        return reject(draco_key, "the Draco data has more vertices than the primitive's other accessors");
    }
    ALLOCATE(self, *out, self->data.vertex_count * width);
    dio_gltf_gather(stream, self->rows, self->data.vertex_count, *out, width);
    return DIO_OK;
}

static void normalize_each(float *vectors, size_t count, size_t width) {
    for (size_t i = 0; vectors && i < count; i++) {
        float *v = vectors + i * width;
        dio_vec3 unit = dio_normalize3((dio_vec3){v[0], v[1], v[2]});
        v[0] = unit.x, v[1] = unit.y, v[2] = unit.z;
        if (width == 4) v[3] = v[3] < 0 ? -1 : 1;
    }
}

static dio_status gather_surface(decoder *self) {
    float *positions = NULL, *normals = NULL, *uv0 = NULL, *uv1 = NULL;
    DIO_TRY(gather(self, &self->streams[STREAM_POSITION], 3, &positions));
    DIO_TRY(gather(self, &self->streams[STREAM_NORMAL], 3, &normals));
    DIO_TRY(gather(self, &self->streams[STREAM_UV0], 2, &uv0));
    DIO_TRY(gather(self, &self->streams[STREAM_UV1], 2, &uv1));
    normalize_each(normals, self->data.vertex_count, 3);
    self->data.positions = (dio_vec3 *)positions, self->data.normals = (dio_vec3 *)normals;
    self->data.uv0 = (dio_vec2 *)uv0, self->data.uv1 = (dio_vec2 *)uv1;
    return DIO_OK;
}

static dio_status gather_tangents(decoder *self) {
    float *tangents = NULL;
    DIO_TRY(gather(self, &self->streams[STREAM_TANGENT], 4, &tangents));
    normalize_each(tangents, self->data.vertex_count, 4);
    self->data.tangents = (dio_vec4 *)tangents;
    return DIO_OK;
}

static dio_status gather_colors(decoder *self) {
    float *colors = NULL;
    DIO_TRY(gather(self, &self->streams[STREAM_COLOR], 4, &colors));
    bool lacks_alpha = self->streams[STREAM_COLOR].width == 3;
    for (size_t i = 0; colors && lacks_alpha && i < self->data.vertex_count; i++) colors[i * 4 + 3] = 1;
    self->data.colors = (dio_rgba *)colors;
    return DIO_OK;
}

static dio_status gather_influences(decoder *self) {
    gltf_influence_sets sets = {0};
    for (; sets.count < INFLUENCE_SETS && self->streams[STREAM_JOINTS + sets.count].width; sets.count++) {
        DIO_TRY(gather(self, &self->streams[STREAM_JOINTS + sets.count], 4, &sets.joints[sets.count]));
        DIO_TRY(gather(self, &self->streams[STREAM_WEIGHTS + sets.count], 4, &sets.weights[sets.count]));
    }
    if (!sets.count) return DIO_OK;
    size_t kept = sets.count > 1 ? 8 : 4;
    uint16_t *joints = NULL;
    float *weights = NULL;
    ALLOCATE(self, joints, self->data.vertex_count * kept);
    ALLOCATE(self, weights, self->data.vertex_count * kept);
    if (dio_gltf_merge_influences(&sets, self->data.vertex_count, kept, joints, weights)) {
        self->data.influences = (uint32_t)kept, self->data.joints = joints, self->data.weights = weights;
    } else {
        self->warning = "a joint is not a whole number from 0 to 65535; the primitive is not skinned";
    }
    return DIO_OK;
}

static dio_status gather_morph_targets(decoder *self) {
    size_t count = self->data.morph_target_count = self->recipe->from.target_count;
    dio_morph_target *targets = NULL;
    if (count) ALLOCATE(self, targets, count);
    for (size_t i = 0; i < count; i++) {
        float *deltas[MORPH_STREAMS] = {NULL};
        for (size_t stream = 0; stream < MORPH_STREAMS; stream++) {
            if (self->streams[stream].width)
                DIO_TRY(gather(self, self->recipe->targets[i].streams[stream], 3, &deltas[stream]));
        }
        targets[i] = (dio_morph_target){(dio_vec3 *)deltas[0], (dio_vec3 *)deltas[1], (dio_vec3 *)deltas[2]};
    }
    self->data.morph_targets = targets;
    return DIO_OK;
}

dio_status dio_gltf_read_vertices(void *recipe, model_vertices *out) {
    decoder self = {.recipe = recipe, .arena = &out->arena, .data = dio_mesh_data_defaults()};
    uint32_t element_count = 0;
    DIO_TRY(open_sources(&self));
    DIO_TRY(make_list(&self, &element_count));
    out->file_vertex_count = self.file_vertex_count;
    if (!element_count) return DIO_OK;
    DIO_TRY(compact(&self));
    DIO_TRY(gather_surface(&self));
    DIO_TRY(gather_tangents(&self));
    DIO_TRY(gather_colors(&self));
    DIO_TRY(gather_influences(&self));
    DIO_TRY(gather_morph_targets(&self));
    self.data.indices = self.indices;
    out->data = self.data, out->warning = self.warning;
    return DIO_OK;
}
