#include "render/space.h"

user_space normalized_space(dio_dvec3 center, dio_dvec3 size) {
    const double longest = fmax(size.x, fmax(size.y, size.z));
    return (user_space){center, longest > 0 ? 1 / longest : 1};
}

user_space inverse_space(user_space space) {
    return (user_space){point_in_space(space, (dio_dvec3){0, 0, 0}), 1 / space.scale};
}

dio_dvec3 point_in_space(user_space space, dio_dvec3 point) {
    return (dio_dvec3){(point.x - space.center.x) * space.scale, (point.y - space.center.y) * space.scale,
                       (point.z - space.center.z) * space.scale};
}

// What is automatic stays so, since it is NAN.
void move_view(user_space space, dio_shot_view *view) {
    view->eye = point_in_space(space, view->eye);
    view->ground_center = point_in_space(space, view->ground_center);
    view->ground_radius *= space.scale;
    view->ortho_height *= space.scale;
    view->near_plane *= space.scale;
    view->far_plane *= space.scale;
}

void move_shot(user_space space, dio_shot *shot) {
    shot->eye = point_in_space(space, shot->eye);
    shot->target = point_in_space(space, shot->target);
    shot->ortho_height *= space.scale;
    shot->near_plane *= space.scale;
    shot->far_plane *= space.scale;
    shot->aperture *= space.scale;
    shot->focus *= space.scale;
}

// Any multiple of the matrix projects alike. In perspective, the usual one has the distance as its w.
dio_mat4 projection_in_space(user_space space, dio_mat4 projection) {
    const bool is_perspective = projection.m[11] != 0;
    for (int i = 0; i < 16; i++) {
        if (is_perspective && i >= 12) projection.m[i] = (float)(projection.m[i] * space.scale);
        if (!is_perspective && i < 12) projection.m[i] = (float)(projection.m[i] / space.scale);
    }
    return projection;
}
