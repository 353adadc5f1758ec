#include "render/view/shadow_map.h"

#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"

dio_sphere_bounds dio_sphere_round(dio_bounds bounds) {
    dio_vec3 half = dio_scale3(dio_sub3(bounds.max, bounds.min), 0.5F);
    return (dio_sphere_bounds){dio_add3(bounds.min, half), dio_length3(half)};
}

static void find_axes(dio_vec3 direction, dio_vec3 axes[2]) {
    dio_vec3 up = fabsf(direction.y) < 0.9F ? (dio_vec3){0, 1, 0} : (dio_vec3){0, 0, 1};
    axes[0] = dio_normalize3(dio_cross3(direction, up));
    axes[1] = dio_cross3(axes[0], direction);
}

static void set_row(dio_mat4 *matrix, size_t row, dio_vec3 gradient, float constant) {
    matrix->m[row] = gradient.x;
    matrix->m[4 + row] = gradient.y;
    matrix->m[8 + row] = gradient.z;
    matrix->m[12 + row] = constant;
}

// The factor by which a map must be wider than what it covers.
static float widening(const dio_shadow_map *map, float margin) {
    return 1 / fmaxf(1 - 2 * (margin + 1) / (float)map->size, 0.25F);
}

static dio_status finish(dio_shadow_map *map, dio_dvec3 eye, dio_vec3 direction, const dio_mat4 *matrix) {
    map->view = (dio_viewpoint){.eye = eye, .view_projection = *matrix, .forward = direction, .is_reversed = true};
    map->view.is_orthographic = matrix->m[3] == 0 && matrix->m[7] == 0 && matrix->m[11] == 0;
    const float aim[] = {direction.x, direction.y, direction.z, map->width, (float)map->size};
    map->key = dio_hash(map->key, aim, sizeof aim);
    dio_mute_errors();
    dio_status status = dio_frustum_from_matrix(matrix, DIO_DEPTH_REVERSED, &map->view.frustum);
    dio_unmute_errors();
    return status ? dio_fail(DIO_RENDER_VALUE, "scene.shadows", "the scene is too large or too small for float")
                  : DIO_OK;
}

static double along(dio_vec3 axis, dio_dvec3 point) {
    return axis.x * point.x + axis.y * point.y + axis.z * point.z;
}

dio_status dio_aim_parallel_map(dio_shadow_map *map, dio_dvec3 eye, dio_vec3 direction, dio_sphere_bounds area,
                                dio_bounds casters, float margin) {
    float half = fmaxf(area.radius, 1e-15F) * (1 + map->slack) * widening(map, margin);
    map->width = 2 * half;
    double texel = (double)map->width / map->size;
    double step = texel * fmax(floor(2 * map->slack * area.radius / texel), 1), in_world[4];
    dio_vec3 axes[2];
    find_axes(direction, axes);
    dio_mat4 matrix = DIO_MAT4_IDENTITY;
    for (size_t i = 0; i < 2; i++) {
        double of_eye = along(axes[i], eye);
        in_world[i] = floor((of_eye + dio_dot3(axes[i], area.centre)) / step + 0.5) * step;
        set_row(&matrix, i, dio_scale3(axes[i], 1 / half), (float)((of_eye - in_world[i]) / half));
    }
    dio_vec2 span = dio_depth_span(&(dio_viewpoint){.forward = direction}, casters);
    // The ends are whole steps of the world too, so that a caster which moves a little leaves the map as it is.
    double extent = (double)span.y - span.x + half, depth_step = exp2(ceil(log2(extent / 30)));
    double of_eye = along(direction, eye);
    in_world[2] = floor((of_eye + span.x - 0.02 * extent) / depth_step) * depth_step;
    in_world[3] = floor((of_eye + span.y + 0.02 * extent) / depth_step + 1) * depth_step;
    double depth = in_world[3] - in_world[2];
    set_row(&matrix, 2, dio_scale3(direction, (float)(-1 / depth)), (float)((in_world[3] - of_eye) / depth));
    map->key = dio_hash(0, in_world, sizeof in_world);
    map->light = (dio_vec4){-direction.x, -direction.y, -direction.z, 0};
    return finish(map, eye, direction, &matrix);
}

dio_status dio_aim_perspective_map(dio_shadow_map *map, dio_dvec3 eye, dio_vec3 position, dio_vec3 direction,
                                   float tangent, float reach, float margin) {
    float half = fmaxf(tangent, 1e-3F) * widening(map, margin);
    map->width = 2 * half;
    dio_vec3 axes[2];
    find_axes(direction, axes);
    dio_mat4 matrix;
    for (size_t i = 0; i < 2; i++)
        set_row(&matrix, i, dio_scale3(axes[i], 1 / half), -dio_dot3(axes[i], position) / half);
    // Depth is near / w less a constant that makes it 0 at the far plane.
    float far_plane = fmaxf(reach, 1e-15F) * 1.02F, near_plane = far_plane / 1000,
          start = dio_dot3(direction, position);
    float share = near_plane / (far_plane - near_plane);
    set_row(&matrix, 2, dio_scale3(direction, -share), share * (far_plane + start));
    set_row(&matrix, 3, direction, -start);
    map->light = (dio_vec4){position.x, position.y, position.z, 1};
    map->key = dio_hash(0, &reach, sizeof reach);
    return finish(map, eye, direction, &matrix);
}

dio_viewport dio_texels_under(const dio_shadow_map *map, dio_bounds box) {
    const float *m = map->view.view_projection.m, size = (float)map->size;
    float low[2] = {size, size}, high[2] = {0, 0};
    for (size_t i = 0; i < 8; i++) {
        dio_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
        float w = dio_dot3(dio_clip_gradient(&map->view, 3), corner) + m[15];
        for (size_t axis = 0; axis < 2; axis++) {
            float clip = (dio_dot3(dio_clip_gradient(&map->view, axis), corner) + m[12 + axis]) / w;
            float texel = (0.5F + (axis ? -0.5F : 0.5F) * clip) * size;
            if (!(w > 0) || !isfinite(texel)) return (dio_viewport){0, 0, map->size, map->size};
            low[axis] = fminf(low[axis], fmaxf(floorf(texel) - 1, 0));
            high[axis] = fmaxf(high[axis], fminf(ceilf(texel) + 1, size));
        }
    }
    return (dio_viewport){(uint32_t)low[0], (uint32_t)low[1], (uint32_t)fmaxf(high[0] - low[0], 0),
                          (uint32_t)fmaxf(high[1] - low[1], 0)};
}

dio_shadow_record dio_record_of(const dio_shadow_map *map, uint32_t atlas_width, uint32_t atlas_height, float margin) {
    dio_vec2 texel = {1 / (float)atlas_width, 1 / (float)atlas_height};
    float half = (float)map->size / 2, inset = fmaxf(half - margin, 0);
    dio_vec2 centre = {((float)map->x + half) * texel.x, ((float)map->y + half) * texel.y};
    dio_shadow_record record = {
        .to_atlas = map->view.view_projection,
        .inside = {centre.x - inset * texel.x, centre.y - inset * texel.y, centre.x + inset * texel.x,
                   centre.y + inset * texel.y},
        .texel_uv = texel,
        .texel_size = map->width / (float)map->size,
    };
    for (size_t column = 0; column < 4; column++) {
        float *m = &record.to_atlas.m[column * 4];
        m[0] = centre.x * m[3] + half * texel.x * m[0];
        m[1] = centre.y * m[3] - half * texel.y * m[1];
    }
    return record;
}
