// From items to triangles in clip space.
#include "base/error.h"
#include "base/precise.h"
#include "canvas/canvas.h"

enum { MOST_VERTICES = 1 << 24, MOST_INDICES = 1 << 26 };

// ---- Spaces ----

// A point or a direction in clip space, with depth from 0 to 1, or reversed.
typedef struct clip_vector {
    double x, y, z, w;
} clip_vector;

static clip_vector moved(clip_vector from, clip_vector direction, double distance) {
    return (clip_vector){from.x + direction.x * distance, from.y + direction.y * distance,
                         from.z + direction.z * distance, from.w + direction.w * distance};
}

typedef struct viewer {
    const dio_camera *camera;
    dio_dmat4 view, projection;
    dio_vec2 size;
    double nearest; // the depth that nothing hides
} viewer;

// `w` is 1 for a point of the camera's space, and 0 for a direction.
static clip_vector project(const viewer *eye, dio_dvec3 seen, double w) {
    const double *m = eye->projection.m;
    dio_dvec3 clip = dio_dapply(&eye->projection, seen, w);
    clip_vector result = {clip.x, clip.y, clip.z, m[3] * seen.x + m[7] * seen.y + m[11] * seen.z + m[15] * w};
    if (eye->camera->depth_range == DIO_DEPTH_MINUS_ONE_TO_ONE) result.z = (result.z + result.w) / 2;
    return result;
}

static clip_vector project_point(const viewer *eye, dio_dvec3 point) {
    return project(eye, dio_dapply(&eye->view, dio_dsub(point, eye->camera->origin), 1), 1);
}

// Where a space's origin and its units are.
typedef struct clip_axes {
    clip_vector origin, right, down;
} clip_axes;

static clip_axes pixel_axes(const viewer *eye, clip_vector origin, double scale) {
    return (clip_axes){origin, {.x = 2 * scale * origin.w / eye->size.x}, {.y = -2 * scale * origin.w / eye->size.y}};
}

static clip_axes screen_axes(const viewer *eye, double scale) {
    return pixel_axes(eye, (clip_vector){-1, 1, eye->nearest, 1}, scale);
}

// One of a fixed size starts on a whole pixel, so that its text does not shimmer as the camera moves.
static clip_axes billboard_axes(const viewer *eye, const canvas_space *space) {
    clip_vector origin = project_point(eye, space->origin);
    if (origin.w <= 0) return (clip_axes){0};
    if (space->flags & DIO_BILLBOARD_ON_TOP) origin.z = eye->nearest * origin.w;
    if (!(space->flags & DIO_BILLBOARD_PIXELS)) {
        return (clip_axes){origin, project(eye, (dio_dvec3){space->scale, 0, 0}, 0),
                           project(eye, (dio_dvec3){0, -space->scale, 0}, 0)};
    }
    double across = eye->size.x / 2.0, up = eye->size.y / 2.0;
    origin = (clip_vector){round((origin.x / origin.w + 1) * across) / across - 1,
                           round((origin.y / origin.w + 1) * up) / up - 1, origin.z / origin.w, 1};
    return pixel_axes(eye, origin, space->scale);
}

static clip_axes axes_of(const viewer *eye, const canvas_space *space) {
    if (space->kind == SPACE_BILLBOARD) return billboard_axes(eye, space);
    if (space->kind != SPACE_PLANE) return screen_axes(eye, space->scale);
    return (clip_axes){project_point(eye, space->origin), project(eye, dio_dapply(&eye->view, space->right, 0), 0),
                       project(eye, dio_dapply(&eye->view, space->down, 0), 0)};
}

static clip_vector point_in(const clip_axes *axes, dio_vec2 point) {
    return moved(moved(axes->origin, axes->right, point.x), axes->down, point.y);
}

// How many units make a pixel at that point, along the space's shorter axis.
static float pixel_size_at(const viewer *eye, const clip_axes *axes, dio_vec2 point) {
    clip_vector at = point_in(axes, point), steps[] = {axes->right, axes->down};
    double pixels = INFINITY;
    for (size_t i = 0; i < 2; i++) {
        double x = (steps[i].x * at.w - at.x * steps[i].w) * eye->size.x,
               y = (steps[i].y * at.w - at.y * steps[i].w) * eye->size.y;
        pixels = fmin(pixels, sqrt(x * x + y * y) / (2 * at.w * at.w));
    }
    return pixels > 0 ? dio_saturate(1 / pixels) : 0;
}

// ---- Items ----

static canvas_vertex vertex_at(const canvas_item *item, const clip_axes *axes, dio_vec2 point) {
    clip_vector at = point_in(axes, point);
    return (canvas_vertex){
        .clip_position = {dio_saturate(at.x), dio_saturate(at.y), dio_saturate(at.z), dio_saturate(at.w)},
        .inside = {point.x - item->clip.x, point.y - item->clip.y, item->clip.z - point.x, item->clip.w - point.y},
        .color = item->color,
        .border_color = item->border_color,
        .shape = {item->half_size.x, item->half_size.y, item->radius, item->border_width},
        .kind = {(float)item->kind, item->image.texture.id ? 1.0F : 0.0F},
    };
}

static bool can_share(const canvas_image *a, const canvas_image *b) {
    if (!a->texture.id || !b->texture.id) return true;
    return a->texture.id == b->texture.id && a->is_nearest == b->is_nearest &&
           a->is_premultiplied == b->is_premultiplied;
}

// Makes room for an item's triangles, in the last batch if that suits its image.
static dio_status make_room(canvas_state *canvas, const canvas_item *item, size_t vertex_count, size_t index_count) {
    if (canvas->vertices.count + vertex_count > MOST_VERTICES || canvas->indices.count + index_count > MOST_INDICES)
        return dio_fail_with_fix(DIO_LIMIT, "canvas", "Clear it in each frame.", "holds too much to draw");
    DIO_TRY(dio_array_reserve(&canvas->vertices, canvas->vertices.count + vertex_count));
    DIO_TRY(dio_array_reserve(&canvas->indices, canvas->indices.count + index_count));
    if (!canvas->batches.count || !can_share(&canvas->batches.items[canvas->batches.count - 1].image, &item->image))
        DIO_TRY(dio_array_push(&canvas->batches, (canvas_batch){.first_index = (uint32_t)canvas->indices.count}));
    canvas_batch *batch = &canvas->batches.items[canvas->batches.count - 1];
    if (item->image.texture.id) batch->image = item->image;
    batch->index_count += (uint32_t)index_count;
    return DIO_OK;
}

// A shape's quad is wider than the shape by `margin`, to make room for its smooth edge. A glyph's field has its own.
static dio_status add_quad(canvas_state *canvas, const canvas_item *item, const clip_axes *axes, float margin) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    dio_vec2 half = item->half_size, along = item->along;
    if (!(half.x > 0 && half.y > 0)) return DIO_OK;
    DIO_TRY(make_room(canvas, item, 4, 6));
    for (size_t i = 0; i < 6; i++)
        canvas->indices.items[canvas->indices.count++] = (uint32_t)canvas->vertices.count + corners[i];
    for (size_t i = 0; i < 4; i++) {
        dio_vec2 local = {(i % 2 ? 1.0F : -1.0F) * (half.x + margin), (i / 2 ? 1.0F : -1.0F) * (half.y + margin)};
        dio_vec2 point = {item->center.x + along.x * local.x - along.y * local.y,
                          item->center.y + along.y * local.x + along.x * local.y};
        canvas_vertex *vertex = &canvas->vertices.items[canvas->vertices.count++];
        *vertex = vertex_at(item, axes, point);
        vertex->local = local;
        vertex->uv = (dio_vec2){item->uv.x + item->uv.width * (1 + local.x / half.x) / 2,
                                item->uv.y + item->uv.height * (1 + local.y / half.y) / 2};
    }
    return DIO_OK;
}

static dio_status add_triangles(canvas_state *canvas, const canvas_item *item, const clip_axes *axes) {
    DIO_TRY(make_room(canvas, item, item->vertex_count, item->index_count));
    for (size_t i = 0; i < item->index_count; i++) {
        canvas->indices.items[canvas->indices.count++] =
            (uint32_t)canvas->vertices.count + canvas->given_indices.items[item->first_index + i];
    }
    for (size_t i = 0; i < item->vertex_count; i++) {
        const dio_canvas_vertex *given = &canvas->given_vertices.items[item->first_vertex + i];
        canvas_vertex *vertex = &canvas->vertices.items[canvas->vertices.count++];
        *vertex = vertex_at(item, axes, given->position);
        vertex->uv = given->uv;
        vertex->color = (dio_rgba){(float)given->srgb[0] / 255, (float)given->srgb[1] / 255,
                                   (float)given->srgb[2] / 255, (float)given->srgb[3] / 255};
    }
    return DIO_OK;
}

// Keeps the part that is within the depth range and near the picture. Liang and Barsky, "A New Concept and Method for
// Line Clipping", 1984.
static bool clip_line(clip_vector ends[2]) {
    static const clip_vector planes[] = {{0, 0, 1, 0},  {0, 0, -1, 1}, {1, 0, 0, 2},
                                         {-1, 0, 0, 2}, {0, 1, 0, 2},  {0, -1, 0, 2}};
    for (const clip_vector *p = planes; p < planes + DIO_COUNT_OF(planes); p++) {
        double inside[2];
        for (size_t i = 0; i < 2; i++)
            inside[i] = p->x * ends[i].x + p->y * ends[i].y + p->z * ends[i].z + p->w * ends[i].w;
        if (inside[0] < 0 && inside[1] < 0) return false;
        clip_vector span = moved(ends[1], ends[0], -1);
        if (inside[0] < 0 || inside[1] < 0)
            ends[inside[1] < 0] = moved(ends[0], span, inside[0] / (inside[0] - inside[1]));
    }
    return ends[0].w > 0 && ends[1].w > 0;
}

// It becomes a line on the screen, along which depth changes evenly.
static dio_status add_world_line(canvas_state *canvas, const viewer *eye, canvas_item line, const canvas_space *space) {
    clip_vector ends[] = {project_point(eye, space->origin), project_point(eye, space->right)};
    if (!clip_line(ends)) return DIO_OK;
    dio_vec2 pixels[2];
    for (size_t i = 0; i < 2; i++) {
        pixels[i] = (dio_vec2){(float)((1 + ends[i].x / ends[i].w) / 2 * eye->size.x),
                               (float)((1 - ends[i].y / ends[i].w) / 2 * eye->size.y)};
    }
    dio_canvas_stretch_line(&line, pixels[0], pixels[1]);
    clip_axes axes = screen_axes(eye, 1);
    size_t first = canvas->vertices.count;
    DIO_TRY(add_quad(canvas, &line, &axes, 1));
    for (size_t i = 0; first + i < canvas->vertices.count; i++)
        canvas->vertices.items[first + i].clip_position.z = (float)fmin(fmax(ends[i % 2].z / ends[i % 2].w, 0), 1);
    return DIO_OK;
}

dio_status dio_canvas_triangulate(canvas_state *canvas, const dio_camera *camera, dio_vec2 size) {
    viewer eye = {.camera = camera, .size = size, .nearest = camera && camera->depth_range == DIO_DEPTH_REVERSED};
    if (camera) eye.view = dio_widen_matrix(&camera->view), eye.projection = dio_widen_matrix(&camera->projection);
    canvas->vertices.count = canvas->indices.count = canvas->batches.count = 0;
    clip_axes axes = {0};
    for (size_t i = 0; i < canvas->items.count; i++) {
        const canvas_item *item = &canvas->items.items[i];
        const canvas_space *space = &canvas->spaces.items[item->space];
        if (space->kind != SPACE_SCREEN && !camera)
            return dio_fail(DIO_ARGUMENT, "camera", "is NULL, but the canvas has something in the world");
        if (i == 0 || item->space != item[-1].space) axes = axes_of(&eye, space);
        if (space->kind == SPACE_LINE) {
            DIO_TRY(add_world_line(canvas, &eye, *item, space));
        } else if (item->kind == ITEM_TRIANGLES) {
            DIO_TRY(add_triangles(canvas, item, &axes));
        } else {
            DIO_TRY(
                add_quad(canvas, item, &axes, item->kind == ITEM_SHAPE ? pixel_size_at(&eye, &axes, item->center) : 0));
        }
    }
    return DIO_OK;
}
