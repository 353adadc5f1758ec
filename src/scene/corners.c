#include "scene/corners.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/table.h"

#include <string.h>

static uint32_t *allocate_indices(dio_corners *corners, size_t count) {
    return dio_arena_allocate(&corners->arena, count, sizeof(uint32_t));
}

// Filled with DIO_NO_CORNER. Release with dio_free.
static uint32_t *allocate_unset(size_t count) {
    uint32_t *items = dio_allocate_raw(count, sizeof *items);
    return items ? memset(items, 0xff, count * sizeof *items) : NULL;
}

static uint32_t vertex_at(const dio_mesh_data *mesh, uint32_t corner) {
    return mesh->indices ? mesh->indices[corner] : corner;
}

dio_status dio_corners_open(dio_corners *corners, dio_mesh mesh) {
    *corners = (dio_corners){.mesh = dio_mesh_data_defaults()};
    DIO_TRY(dio_mesh_get_data(mesh, &corners->mesh));
    const dio_mesh_data *data = &corners->mesh;
    if (data->topology != DIO_TRIANGLE_LIST) return dio_fail(DIO_ARGUMENT, "mesh", "is not a triangle list");
    corners->count = (data->indices ? data->index_count : data->vertex_count) / 3 * 3;
    return DIO_OK;
}

// ---- Welding ----

typedef struct vertex_key {
    dio_vec3 position, normal;
    dio_vec2 uv;
} vertex_key;

typedef struct welder {
    const dio_vec3 *positions, *normals;
    const dio_vec2 *uvs;
    uint32_t *slots; // an open-addressed table of vertices
    size_t mask;
} welder;

// Adding zero turns -0 into 0, so that equal numbers have equal bytes.
static vertex_key key_of(const welder *self, uint32_t vertex) {
    dio_vec3 p = self->positions[vertex], n = self->normals[vertex];
    dio_vec2 uv = self->uvs[vertex];
    return (vertex_key){{p.x + 0, p.y + 0, p.z + 0}, {n.x + 0, n.y + 0, n.z + 0}, {uv.x + 0, uv.y + 0}};
}

static uint32_t find_or_add(const welder *self, uint32_t vertex) {
    vertex_key key = key_of(self, vertex);
    for (size_t i = (size_t)dio_hash(0, &key, sizeof key) & self->mask;; i = (i + 1) & self->mask) {
        if (self->slots[i] == DIO_NO_CORNER) self->slots[i] = vertex;
        if (self->slots[i] == vertex) return vertex;
        vertex_key other = key_of(self, self->slots[i]);
        if (memcmp(&key, &other, sizeof key) == 0) return self->slots[i];
    }
}

static dio_status weld(dio_corners *corners, const dio_vec3 *normals, const dio_vec2 *uvs) {
    size_t capacity = 2;
    while (capacity - capacity / 4 <= corners->mesh.vertex_count) capacity *= 2;
    welder self = {corners->mesh.positions, normals, uvs, allocate_unset(capacity), capacity - 1};
    if (!self.slots) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < corners->count; i++) corners->welded[i] = find_or_add(&self, vertex_at(&corners->mesh, i));
    dio_free(self.slots);
    return DIO_OK;
}

// ---- Edges ----

static bool is_same_place(dio_vec3 a, dio_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool dio_is_collapsed(const dio_corners *corners, uint32_t triangle) {
    dio_vec3 a = dio_corner_position(corners, triangle * 3), b = dio_corner_position(corners, triangle * 3 + 1);
    dio_vec3 c = dio_corner_position(corners, triangle * 3 + 2);
    return is_same_place(a, b) || is_same_place(b, c) || is_same_place(c, a);
}

static uint32_t end_of_edge(const dio_corners *corners, uint32_t corner, bool higher) {
    uint32_t from = corners->welded[corner], to = corners->welded[dio_next_corner(corner)];
    return (from > to) == higher ? from : to;
}

// A stable counting sort by one end, which takes linear time however many edges a vertex has.
static void sort_edges(const dio_corners *corners, const uint32_t *edges, uint32_t count, bool by_higher,
                       uint32_t *starts, uint32_t *out) {
    memset(starts, 0, ((size_t)corners->mesh.vertex_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[end_of_edge(corners, edges[i], by_higher) + 1]++;
    for (uint32_t vertex = 0; vertex < corners->mesh.vertex_count; vertex++) starts[vertex + 1] += starts[vertex];
    for (uint32_t i = 0; i < count; i++) out[starts[end_of_edge(corners, edges[i], by_higher)]++] = edges[i];
}

// More than two triangles may share an edge. The first that runs along it one way meets the first that runs the other
// way, and so on.
static void pair_edges(dio_corners *corners, const uint32_t *edges, uint32_t count) {
    uint32_t lower = end_of_edge(corners, edges[0], false);
    for (uint32_t up = 0, down = 0;; up++, down++) {
        while (up < count && corners->welded[edges[up]] != lower) up++;
        while (down < count && corners->welded[edges[down]] == lower) down++;
        if (up == count || down == count) return;
        corners->opposite[edges[up]] = edges[down];
        corners->opposite[edges[down]] = edges[up];
    }
}

static bool is_same_edge(const dio_corners *corners, uint32_t a, uint32_t b) {
    return end_of_edge(corners, a, false) == end_of_edge(corners, b, false) &&
           end_of_edge(corners, a, true) == end_of_edge(corners, b, true);
}

static dio_status match_edges(dio_corners *corners) {
    uint32_t *edges = dio_allocate_raw((size_t)corners->count + corners->mesh.vertex_count + 1, sizeof *edges);
    if (!edges) return DIO_OUT_OF_MEMORY;
    uint32_t *starts = edges + corners->count, *half_sorted = corners->opposite, count = 0;
    for (uint32_t triangle = 0; triangle < corners->count / 3; triangle++) {
        if (dio_is_collapsed(corners, triangle)) continue;
        for (uint32_t k = 0; k < 3; k++) edges[count++] = triangle * 3 + k;
    }
    sort_edges(corners, edges, count, true, starts, half_sorted);
    sort_edges(corners, half_sorted, count, false, starts, edges);
    memset(corners->opposite, 0xff, corners->count * sizeof *corners->opposite);
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end < count && is_same_edge(corners, edges[first], edges[end])) continue;
        pair_edges(corners, edges + first, end - first);
        first = end;
    }
    dio_free(edges);
    return DIO_OK;
}

dio_status dio_corners_connect(dio_corners *corners, const dio_vec3 *normals, const dio_vec2 *uvs) {
    corners->welded = allocate_indices(corners, (size_t)corners->count * 3);
    if (!corners->welded) return DIO_OUT_OF_MEMORY;
    corners->opposite = corners->welded + corners->count;
    corners->fans = corners->opposite + corners->count;
    for (uint32_t corner = 0; corner < corners->count; corner++) corners->fans[corner] = corner;
    DIO_TRY(weld(corners, normals, uvs));
    return match_edges(corners);
}

// ---- Fans ----

uint32_t dio_fan_of(const dio_corners *corners, uint32_t corner) {
    uint32_t *fans = corners->fans;
    for (; fans[corner] != corner; corner = fans[corner]) fans[corner] = fans[fans[corner]];
    return corner;
}

void dio_join_fans(const dio_corners *corners, uint32_t a, uint32_t b) {
    a = dio_fan_of(corners, a), b = dio_fan_of(corners, b);
    corners->fans[DIO_MAX(a, b)] = DIO_MIN(a, b);
}

dio_status dio_adopt_collapsed_corners(dio_corners *corners) {
    uint32_t *hosts = allocate_unset(corners->mesh.vertex_count);
    if (!hosts) return DIO_OUT_OF_MEMORY;
    for (uint32_t corner = 0; corner < corners->count; corner++) {
        uint32_t *host = &hosts[corners->welded[corner]];
        if (*host == DIO_NO_CORNER && !dio_is_collapsed(corners, corner / 3)) *host = corner;
    }
    for (uint32_t corner = 0; corner < corners->count; corner++) {
        uint32_t *host = &hosts[corners->welded[corner]];
        if (*host == DIO_NO_CORNER) *host = corner;
        if (dio_is_collapsed(corners, corner / 3)) corners->fans[corner] = dio_fan_of(corners, *host);
    }
    dio_free(hosts);
    return DIO_OK;
}

// ---- Splitting vertices ----

typedef struct splitter {
    dio_corners *corners;
    uint32_t *first_of_fan; // by the corner at a fan's root: the first new vertex that was made in it
    dio_table others;       // by old vertex and fan: the place in `originals` of any other
    uint32_t count;
} splitter;

// Nearly every fan has one vertex, so the table is seldom needed.
static dio_status find_vertex(splitter *self, uint32_t vertex, uint32_t fan, uint32_t *out) {
    uint32_t *originals = self->corners->originals, first = self->first_of_fan[fan];
    uint64_t key = (uint64_t)vertex << 32 | fan;
    const uint32_t *known = first == DIO_NO_CORNER       ? NULL
                            : originals[first] == vertex ? &originals[first]
                                                         : dio_table_get(&self->others, key);
    *out = known ? (uint32_t)(known - originals) : self->count++;
    if (known) return DIO_OK;
    originals[*out] = vertex;
    self->corners->vertex_fans[*out] = fan;
    if (first != DIO_NO_CORNER) return dio_table_put(&self->others, key, &originals[*out]);
    self->first_of_fan[fan] = *out;
    return DIO_OK;
}

static dio_status number_vertices(dio_corners *corners, uint32_t *indices, uint32_t *out_count) {
    splitter self = {.corners = corners, .first_of_fan = allocate_unset(corners->count)};
    dio_status status = self.first_of_fan ? DIO_OK : DIO_OUT_OF_MEMORY;
    for (uint32_t corner = 0; corner < corners->count && !status; corner++) {
        uint32_t vertex = vertex_at(&corners->mesh, corner);
        status = find_vertex(&self, vertex, dio_fan_of(corners, corner), &indices[corner]);
    }
    dio_free(self.first_of_fan);
    dio_free(self.others.slots);
    *out_count = self.count;
    return status;
}

// `array_address` is the address of a pointer to items of any type, which may be NULL.
static dio_status pick_vertices(dio_corners *corners, void *array_address, size_t item_size) {
    const char *old = NULL;
    memcpy(&old, array_address, sizeof old);
    if (!old) return DIO_OK;
    char *picked = dio_arena_allocate(&corners->arena, corners->mesh.vertex_count, item_size);
    if (!picked) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < corners->mesh.vertex_count; i++) {
        memcpy(picked + i * item_size, old + corners->originals[i] * item_size, item_size);
    }
    memcpy(array_address, &picked, sizeof picked);
    return DIO_OK;
}

static dio_status pick_attributes(dio_corners *corners) {
    dio_mesh_data *mesh = &corners->mesh;
    DIO_TRY(pick_vertices(corners, &mesh->positions, sizeof *mesh->positions));
    DIO_TRY(pick_vertices(corners, &mesh->normals, sizeof *mesh->normals));
    DIO_TRY(pick_vertices(corners, &mesh->uv0, sizeof *mesh->uv0));
    DIO_TRY(pick_vertices(corners, &mesh->uv1, sizeof *mesh->uv1));
    DIO_TRY(pick_vertices(corners, &mesh->colors, sizeof *mesh->colors));
    DIO_TRY(pick_vertices(corners, &mesh->joints, mesh->influences * sizeof *mesh->joints));
    DIO_TRY(pick_vertices(corners, &mesh->weights, mesh->influences * sizeof *mesh->weights));
    dio_morph_target *targets = dio_arena_allocate(&corners->arena, mesh->morph_target_count, sizeof *targets);
    if (!targets) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < mesh->morph_target_count; i++) {
        targets[i].positions = mesh->morph_targets[i].positions;
        if (mesh->normals) targets[i].normals = mesh->morph_targets[i].normals;
        DIO_TRY(pick_vertices(corners, &targets[i].positions, sizeof(dio_vec3)));
        DIO_TRY(pick_vertices(corners, &targets[i].normals, sizeof(dio_vec3)));
    }
    mesh->morph_targets = targets;
    return DIO_OK;
}

dio_status dio_corners_split(dio_corners *corners, uint32_t max_vertices) {
    // The edges are not needed again, so their memory takes the indices.
    uint32_t *indices = corners->opposite, count = 0;
    corners->opposite = NULL;
    corners->originals = allocate_indices(corners, (size_t)corners->count * 2);
    if (!corners->originals) return DIO_OUT_OF_MEMORY;
    corners->vertex_fans = corners->originals + corners->count;
    DIO_TRY(number_vertices(corners, indices, &count));
    return dio_corners_renumber(corners, indices, count, max_vertices);
}

dio_status dio_corners_renumber(dio_corners *corners, const uint32_t *indices, uint32_t count, uint32_t max_vertices) {
    if (count > max_vertices) {
        return dio_fail(DIO_LIMIT, "mesh", "it would have %u vertices; the limit is %u", count, max_vertices);
    }
    dio_mesh_data *mesh = &corners->mesh;
    mesh->vertex_count = count, mesh->indices = indices, mesh->index_count = corners->count;
    mesh->tangents = NULL, mesh->levels = NULL, mesh->level_count = 0;
    return pick_attributes(corners);
}
