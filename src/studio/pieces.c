#include "studio/pieces.h"

#include "base/error.h"
#include "base/memory.h"

// A triangle whose height is less than this fraction of its length is a line that rounding has bent.
static const double least_thickness = 1e-7;

typedef struct placed_vertex {
    double at[3];
    bool is_used;
} placed_vertex;

typedef struct walker {
    const dio_walk *walk;
    dio_axes axes;
    double triangles_for_each; // instance
    DIO_ARRAY(dio_vec3) posed;
    DIO_ARRAY(placed_vertex) vertices;
} walker;

dio_axes dio_level_axes(dio_dvec3 up) {
    dio_basis front = dio_orbit_axes(up, 0, 0);
    return (dio_axes){{front.right, up, dio_dscale(front.forward, -1)}};
}

// ---- Topology ----

uint32_t dio_piece_count(const dio_mesh_data *mesh) {
    uint32_t length = mesh->indices ? mesh->index_count : mesh->vertex_count, corners = dio_corners_in(mesh->topology);
    if (length < corners) return 0;
    return dio_is_strip(mesh->topology) ? length - corners + 1 : length / corners;
}

// ---- What cannot be seen ----

// The least alpha at which the material shows; 0 where it always does.
static float least_visible_alpha(const dio_material *material) {
    dio_alpha_mode mode = dio_material_alpha_mode(material);
    return mode == DIO_ALPHA_BLEND ? 0.5F / 255 : mode == DIO_ALPHA_MASK ? material->alpha_cutoff : 0;
}

static bool is_clear_all_over(const dio_material *material) {
    float least = least_visible_alpha(material);
    if (least <= 0) return false;
    if (material->base_color.a < least) return true;
    dio_image map = material->maps[DIO_MAP_BASE_COLOR].image;
    dio_pixels pixels;
    if (!dio_image_is_live(map) || dio_image_get_pixels(map, &pixels) || pixels.type != DIO_PIXEL_UINT8) return false;
    // A large prime stride meets a visible texel soon, wherever they lie, and still visits every one.
    const uint64_t count = (uint64_t)pixels.width * pixels.height, stride = 2654435761U % count;
    const uint8_t *bytes = pixels.data;
    for (uint64_t i = 0, at = 0; i < count; i++, at = at + stride < count ? at + stride : at + stride - count) {
        if (material->base_color.a * (float)bytes[4 * at + 3] >= least * 255) return false;
    }
    return true;
}

static bool is_clear(const dio_mesh_data *mesh, const uint32_t corners[3], float least_alpha) {
    if (!mesh->colors || least_alpha <= 0) return false;
    for (uint32_t i = 0; i < 3; i++) {
        if (mesh->colors[corners[i]].a >= least_alpha) return false;
    }
    return true;
}

// Returns whether it has any area.
static bool measure_triangle(const double a[3], const double b[3], const double c[3], dio_piece *out) {
    dio_dvec3 u = dio_dsub(dio_dvec3_of(b), dio_dvec3_of(a)), v = dio_dsub(dio_dvec3_of(c), dio_dvec3_of(a));
    dio_dvec3 normal = dio_dcross(u, v);
    out->area = dio_dlength(normal) / 2;
    out->level_area = fabs(normal.y) / 2;
    return out->area > least_thickness * (dio_ddot(u, u) + dio_ddot(v, v)) / 4;
}

static bool lies_in(const dio_level_region *region, const dio_level_box *box) {
    bool inside = box->high[DIO_UP_AXIS] > region->above;
    for (int axis = 0; axis < 3; axis++) {
        inside &= box->low[axis] >= region->box.low[axis] && box->high[axis] <= region->box.high[axis];
    }
    return inside;
}

// ---- Walking ----

static inline dio_level_box box_round(const double a[3], const double b[3], const double c[3]) {
    dio_level_box box;
    for (int axis = 0; axis < 3; axis++) {
        double low = DIO_MIN(a[axis], b[axis]), high = DIO_MAX(a[axis], b[axis]);
        box.low[axis] = DIO_MIN(low, c[axis]);
        box.high[axis] = DIO_MAX(high, c[axis]);
    }
    return box;
}

static void visit_pieces(const walker *self, const dio_mesh_data *mesh, float least_alpha) {
    const dio_walk *walk = self->walk;
    const uint32_t corner_count = dio_corners_in(mesh->topology);
    for (uint32_t i = 0, count = dio_piece_count(mesh); i < count; i++) {
        uint32_t corners[3];
        dio_piece_corners(mesh, i, corners);
        placed_vertex *a = &self->vertices.items[corners[0]], *b = &self->vertices.items[corners[1]];
        placed_vertex *c = &self->vertices.items[corners[2]];
        dio_piece piece = {box_round(a->at, b->at, c->at), 0, 0};
        if (!lies_in(&walk->region, &piece.box) || is_clear(mesh, corners, least_alpha)) continue;
        if (corner_count == 3 && !measure_triangle(a->at, b->at, c->at, &piece)) continue;
        if (walk->visit_piece) walk->visit_piece(&piece, walk->context);
        a->is_used = b->is_used = c->is_used = true;
    }
}

static void place_vertices(const walker *self, const dio_vec3 *positions, uint32_t count, dio_dvec3 origin,
                           const dio_mat4 *matrix) {
    dio_affine world = dio_affine_of_matrix(matrix), level;
    for (int column = 0; column < 4; column++) {
        dio_dvec3 in_world = dio_along(dio_dvec3_of(world.c[column]), origin, column == 3);
        for (int axis = 0; axis < 3; axis++) level.c[column][axis] = dio_ddot(in_world, self->axes.axis[axis]);
    }
    for (uint32_t i = 0; i < count; i++) {
        placed_vertex *vertex = &self->vertices.items[i];
        dio_vec3 p = positions[i];
        for (int axis = 0; axis < 3; axis++) {
            vertex->at[axis] = level.c[0][axis] * p.x + level.c[1][axis] * p.y + level.c[2][axis] * p.z;
            vertex->at[axis] += level.c[3][axis];
        }
        vertex->is_used = self->walk->takes_unseen;
    }
}

static dio_status pose_vertices(walker *self, const dio_surface *surface, const dio_mesh_data *mesh, size_t instance) {
    size_t pose = surface->pose_per_instance ? instance : 0;
    dio_deformation deformation = {NULL, surface->joint_count, NULL, surface->morph_weight_count};
    if (surface->joint_count) deformation.joints = surface->joints + pose * surface->joint_count;
    if (surface->morph_weight_count) {
        deformation.morph_weights = surface->morph_weights + pose * surface->morph_weight_count;
    }
    DIO_TRY(dio_array_reserve(&self->posed, mesh->vertex_count));
    return dio_mesh_deform(mesh, &deformation, 0, mesh->vertex_count, self->posed.items, NULL, NULL);
}

// Replaces a mesh with its box, whose vertices go into `corners`.
static dio_status take_box(dio_mesh handle, dio_vec3 corners[8], dio_mesh_data *mesh) {
    static const uint32_t strip[] = {6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3};
    dio_bounds box;
    DIO_TRY(dio_mesh_get_bounds(handle, &box));
    for (int i = 0; i < 8; i++) {
        corners[i] =
            (dio_vec3){(i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y, (i & 4 ? box.max : box.min).z};
    }
    *mesh = (dio_mesh_data){.topology = DIO_TRIANGLE_STRIP, .vertex_count = 8, .positions = corners};
    mesh->indices = strip;
    mesh->index_count = DIO_COUNT_OF(strip);
    return DIO_OK;
}

static dio_status walk_surface(walker *self, const dio_surface *surface) {
    const dio_walk *walk = self->walk;
    dio_mesh_data mesh = dio_mesh_data_defaults();
    dio_instances_view places = {sizeof places, surface->transforms, .stride = sizeof(dio_mat4),
                                 .count = (uint32_t)surface->transform_count};
    DIO_TRY(dio_mesh_get_data(surface->mesh, &mesh));
    if (surface->instances.id) DIO_TRY(dio_instances_get_view(surface->instances, &places));
    bool is_rigid = !surface->joint_count && !surface->morph_weight_count;
    dio_vec3 corners[8];
    if (is_rigid && dio_piece_count(&mesh) > self->triangles_for_each) DIO_TRY(take_box(surface->mesh, corners, &mesh));
    DIO_TRY(dio_array_reserve(&self->vertices, mesh.vertex_count));

    for (size_t instance = 0; instance < places.count; instance++) {
        const dio_mat4 *matrix = (const dio_mat4 *)((const char *)places.records + instance * places.stride);
        if (!is_rigid) DIO_TRY(pose_vertices(self, surface, &mesh, instance));
        place_vertices(self, is_rigid ? mesh.positions : self->posed.items, mesh.vertex_count, surface->origin, matrix);
        if (!walk->takes_unseen) visit_pieces(self, &mesh, least_visible_alpha(surface->material));
        for (uint32_t i = 0; walk->visit_vertex && i < mesh.vertex_count; i++) {
            if (self->vertices.items[i].is_used) walk->visit_vertex(self->vertices.items[i].at, walk->context);
        }
    }
    return DIO_OK;
}

dio_status dio_walk_pieces(const dio_walk *walk) {
    const dio_stage_content *content = walk->content;
    walker self = {.walk = walk, .axes = dio_level_axes(walk->up), .triangles_for_each = INFINITY};
    if ((double)content->triangle_count > walk->budget) {
        self.triangles_for_each = fmax(walk->budget / fmax((double)content->instance_count, 1), 12);
    }
    dio_status status = DIO_OK;
    for (size_t i = 0; !status && i < content->surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(content, i);
        if (!surface.visible || (!walk->takes_unseen && is_clear_all_over(surface.material))) continue;
        status = walk_surface(&self, &surface);
    }
    dio_free(self.posed.items);
    dio_free(self.vertices.items);
    return status;
}
