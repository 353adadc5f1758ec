// Exporters leave NaN and infinity in vertices. A GPU draws nothing of a triangle that has such a position.
#include "model/builder/steps.h"

#include <string.h>

typedef struct repair {
    model_vertices *vertices;
    uint32_t *kept; // the old vertex behind each new one
    uint32_t kept_count;
    unsigned repairs;
} repair;

static bool is_placed(const dio_mesh_data *data, uint32_t vertex) {
    dio_vec3 position = data->positions[vertex];
    return isfinite(position.x) && isfinite(position.y) && isfinite(position.z);
}

// Also drops the vertices that no element then uses, since they would count towards the bounds.
static dio_status keep_whole_elements(repair *self) {
    dio_mesh_data *data = &self->vertices->data;
    uint32_t corners = data->topology == DIO_TRIANGLE_LIST ? 3 : data->topology == DIO_LINE_LIST ? 2 : 1;
    uint32_t old_count = data->indices ? data->index_count : data->vertex_count, count = 0;
    uint32_t *indices =
        dio_arena_allocate(&self->vertices->arena, old_count + (size_t)data->vertex_count * 2, sizeof *indices);
    if (!indices) return DIO_OUT_OF_MEMORY;
    uint32_t *places = indices + old_count; // by old vertex: one more than its new index, or 0
    self->kept = places + data->vertex_count;
    for (uint32_t first = 0; old_count - first >= corners; first += corners) {
        uint32_t element[3];
        bool is_whole = true;
        for (uint32_t k = 0; k < corners; k++) {
            element[k] = data->indices ? data->indices[first + k] : first + k;
            if (element[k] >= data->vertex_count) return dio_fail(DIO_MODEL_INVALID, "", "an index is out of range");
            is_whole &= is_placed(data, element[k]);
        }
        if (!is_whole) self->repairs |= REPAIRED_POSITIONS;
        for (uint32_t k = 0; is_whole && k < corners; k++) {
            if (!places[element[k]]) self->kept[self->kept_count] = element[k], places[element[k]] = ++self->kept_count;
            indices[count++] = places[element[k]] - 1;
        }
    }
    data->indices = indices, data->index_count = count, data->vertex_count = self->kept_count;
    return DIO_OK;
}

// Replaces the array whose address is given, unless it is NULL, by a copy of the vertices that are kept.
static dio_status copy_array(repair *self, void *array_address, size_t item_size, bool holds_floats) {
    const char *old = NULL;
    memcpy(&old, array_address, sizeof old);
    if (!old) return DIO_OK;
    char *copy = dio_arena_allocate(&self->vertices->arena, self->kept_count, item_size);
    if (!copy) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < self->kept_count; i++)
        memcpy(copy + i * item_size, old + self->kept[i] * item_size, item_size);
    float *numbers = (float *)copy;
    for (size_t i = 0; holds_floats && i < self->kept_count * item_size / sizeof *numbers; i++) {
        if (isfinite(numbers[i])) continue;
        numbers[i] = 0;
        self->repairs |= REPAIRED_ATTRIBUTES;
    }
    memcpy(array_address, &copy, sizeof copy);
    return DIO_OK;
}

static dio_status copy_morph_targets(repair *self) {
    dio_mesh_data *data = &self->vertices->data;
    dio_morph_target *targets = dio_arena_allocate(&self->vertices->arena, data->morph_target_count, sizeof *targets);
    if (!targets) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < data->morph_target_count; i++) {
        targets[i] = data->morph_targets[i];
        DIO_TRY(copy_array(self, &targets[i].positions, sizeof(dio_vec3), true));
        DIO_TRY(copy_array(self, &targets[i].normals, sizeof(dio_vec3), true));
        DIO_TRY(copy_array(self, &targets[i].tangents, sizeof(dio_vec3), true));
    }
    data->morph_targets = targets;
    return DIO_OK;
}

dio_status dio_repair_vertices(model_vertices *vertices, unsigned *out_repairs) {
    repair self = {.vertices = vertices};
    dio_mesh_data *data = &vertices->data;
    DIO_TRY(keep_whole_elements(&self));
    DIO_TRY(copy_array(&self, &data->positions, sizeof *data->positions, true));
    DIO_TRY(copy_array(&self, &data->normals, sizeof *data->normals, true));
    DIO_TRY(copy_array(&self, &data->tangents, sizeof *data->tangents, true));
    DIO_TRY(copy_array(&self, &data->uv0, sizeof *data->uv0, true));
    DIO_TRY(copy_array(&self, &data->uv1, sizeof *data->uv1, true));
    DIO_TRY(copy_array(&self, &data->colors, sizeof *data->colors, true));
    DIO_TRY(copy_array(&self, &data->joints, data->influences * sizeof *data->joints, false));
    DIO_TRY(copy_array(&self, &data->weights, data->influences * sizeof *data->weights, true));
    DIO_TRY(copy_morph_targets(&self));
    *out_repairs = self.repairs;
    return DIO_OK;
}
