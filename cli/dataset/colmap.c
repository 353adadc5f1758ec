// Cameras, images and points are numbered from 1. An image shares the camera of the one before it if it can, and each
// point is seen in one image.
#include "dataset/colmap.h"

#include "dataset/pinhole.h"
#include "failure.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

// ---- Points ----

// Places are tried on a grid, and those that show the model become points.
static const double most_places = 200000, most_places_a_picture = 4096;

// IEC 61966-2-1.
static uint8_t srgb_code(double light) {
    light = fmin(fmax(light, 0), 1);
    return (uint8_t)lrint(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

static void read_color(const dio_pixels *colors, size_t index, uint8_t out[3]) {
    for (size_t c = 0; c < 3; c++) {
        if (!colors->data) {
            out[c] = 128;
        } else if (colors->type == DIO_PIXEL_UINT8) {
            out[c] = ((const uint8_t *)colors->data)[4 * index + c];
        } else {
            out[c] = srgb_code(((const float *)colors->data)[4 * index + c]);
        }
    }
}

// Finds the ray that the lens bends to (*x, *y), at a distance of 1, by the iteration of OpenCV's undistortPoints.
// False where that does not settle, as at the rim of a strong lens.
static bool undistort(const double k[8], double *x, double *y) {
    const double seen_x = *x, seen_y = *y;
    for (int i = 0; i < 100; i++) {
        const double u = *x, v = *y, r2 = u * u + v * v;
        const double shrink = (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7]))) / (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4])));
        *x = (seen_x - 2 * k[2] * u * v - k[3] * (r2 + 2 * u * u)) * shrink;
        *y = (seen_y - k[2] * (r2 + 2 * v * v) - 2 * k[3] * u * v) * shrink;
        if (fabs(*x - u) + fabs(*y - v) < 1e-10) return true;
    }
    return false;
}

static bool add_point(picture_record *record, double x, double y, double depth) {
    const intrinsics k = intrinsics_of(&record->view);
    const affine pose = camera_to_world(&record->view);
    double right = (x - k.cx) / k.fx, down = (y - k.cy) / k.fy;
    if (!undistort(record->view.distortion, &right, &down)) return false;
    const dio_dvec3 in_camera = {right * depth, -down * depth, -depth};
    record->points[record->point_count++] = (seen_point){x, y, transform_point(&pose, in_camera), {0}};
    return true;
}

bool sample_points(dio_image depth, dio_image color, uint32_t picture_count, picture_record *record) {
    dio_pixels depths, colors = {0};
    if (!ok(dio_image_get_pixels(depth, &depths)) || (color.id && !ok(dio_image_get_pixels(color, &colors))))
        return false;
    const double places = fmax(fmin(most_places / picture_count, most_places_a_picture), 1);
    const size_t step = (size_t)ceil(sqrt((double)depths.width * depths.height / places));
    record->points = must(calloc((depths.width / step + 1) * (depths.height / step + 1), sizeof(seen_point)));
    for (size_t y = step / 2; y < depths.height; y += step) {
        for (size_t x = step / 2; x < depths.width; x += step) {
            const dio_rgba value = ((const dio_rgba *)depths.data)[y * depths.width + x];
            if (value.a == 0 || !add_point(record, (double)x + 0.5, (double)y + 0.5, value.r)) continue;
            read_color(&colors, y * depths.width + x, record->points[record->point_count - 1].color);
        }
    }
    return true;
}

char *write_colmap_points(const dataset *all) {
    text_buffer text = {0};
    text_append(&text, "# POINT3D_ID X Y Z R G B ERROR IMAGE_ID POINT2D_IDX\n");
    size_t id = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        for (size_t j = 0; j < all->pictures[i].point_count; j++) {
            const seen_point *point = &all->pictures[i].points[j];
            text_append(&text, "%zu %.12g %.12g %.12g %d %d %d 0 %u %zu\n", ++id, point->position.x, point->position.y,
                        point->position.z, point->color[0], point->color[1], point->color[2], i + 1, j);
        }
    }
    return text.chars;
}

// ---- Cameras ----

// All of a camera's line but its id. COLMAP counts pixels as `intrinsics` does. The caller frees it.
static char *describe_camera(const dio_shot_view *view) {
    const intrinsics k = intrinsics_of(view);
    const size_t needed = count_distortion(view), count = needed > 4 ? 8 : needed ? 4 : 0;
    text_buffer line = {0};
    text_append(&line, "%s %u %u %.15g %.15g %.15g %.15g",
                count == 8 ? "FULL_OPENCV"
                : count    ? "OPENCV"
                           : "PINHOLE",
                view->width, view->height, k.fx, k.fy, k.cx, k.cy);
    for (size_t i = 0; i < count; i++) text_append(&line, " %.15g", view->distortion[i]);
    return line.chars;
}

// *current is the camera of the image before, or NULL. Makes it this view's, and returns whether that is another.
static bool change_camera(const dio_shot_view *view, char **current) {
    char *camera = describe_camera(view);
    const bool is_another = !*current || strcmp(camera, *current) != 0;
    free(*current);
    *current = camera;
    return is_another;
}

char *write_colmap_cameras(const dataset *all) {
    text_buffer text = {0};
    char *camera = NULL;
    text_append(&text, "# CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]\n");
    for (uint32_t i = 0, id = 0; i < all->count; i++) {
        if (change_camera(&all->pictures[i].view, &camera)) text_append(&text, "%u %s\n", ++id, camera);
    }
    free(camera);
    return text.chars;
}

// ---- Images ----

// As w, x, y and z. Each row below is that quaternion times four of its own components, so the row with the greatest
// diagonal loses the least: Shepperd, "Quaternion from rotation matrix", 1978.
static void find_quaternion(const affine *rotation, double out[4]) {
    const double (*m)[4] = rotation->m;
    const double rows[4][4] = {
        {1 + m[0][0] + m[1][1] + m[2][2], m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], 1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0]},
        {m[0][2] - m[2][0], m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1]},
        {m[1][0] - m[0][1], m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2]},
    };
    int best = 0;
    for (int i = 1; i < 4; i++) best = rows[i][i] > rows[best][best] ? i : best;
    for (int i = 0; i < 4; i++) out[i] = rows[best][i] / (2 * sqrt(rows[best][best]));
}

char *write_colmap_images(const dataset *all) {
    text_buffer text = {0};
    char *camera = NULL;
    size_t point_id = 0;
    text_append(&text, "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and then a line of X Y POINT3D_ID\n");
    for (uint32_t i = 0, camera_id = 0; i < all->count; i++) {
        const picture_record *picture = &all->pictures[i];
        const affine pose = to_opencv(world_to_camera(&picture->view));
        double q[4];
        find_quaternion(&pose, q);
        camera_id += change_camera(&picture->view, &camera);
        text_append(&text, "%u %.17g %.17g %.17g %.17g %.17g %.17g %.17g %u %s\n", i + 1, q[0], q[1], q[2], q[3],
                    pose.m[0][3], pose.m[1][3], pose.m[2][3], camera_id, file_name_of(picture->file));
        for (size_t j = 0; j < picture->point_count; j++) {
            text_append(&text, "%s%.1f %.1f %zu", j ? " " : "", picture->points[j].x, picture->points[j].y, ++point_id);
        }
        text_append(&text, "\n");
    }
    free(camera);
    return text.chars;
}
