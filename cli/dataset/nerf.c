#include "dataset/nerf.h"

#include "dataset/pinhole.h"

static json_t *describe_lens(const dio_shot_view *view) {
    const intrinsics k = intrinsics_of(view);
    json_t *lens =
        must(json_pack("{sf sf sf sf sf si si}", "camera_angle_x", 2 * atan(view->width / 2.0 / k.fx), "fl_x", k.fx,
                       "fl_y", k.fy, "cx", k.cx, "cy", k.cy, "w", (int)view->width, "h", (int)view->height));
    static const char *const names[] = {"k1", "k2", "p1", "p2", "k3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) json_object_set_new(lens, names[i], json_real(view->distortion[i]));
    return lens;
}

static bool has_one_lens(const dataset *all, const json_t *first) {
    bool is_same = true;
    for (uint32_t i = 1; is_same && i < all->count; i++) {
        json_t *lens = describe_lens(&all->pictures[i].view);
        is_same = json_equal(lens, first);
        json_decref(lens);
    }
    return is_same;
}

static json_t *describe_frame(const picture_record *picture, bool has_own_lens) {
    json_t *frame = must(json_pack("{so so}", "file_path", json_text(picture->file), "transform_matrix",
                                   json_rows(camera_to_world(&picture->view))));
    if (picture->depth_file) json_object_set_new(frame, "depth_file_path", json_text(picture->depth_file));
    if (has_own_lens) json_object_update_new(frame, describe_lens(&picture->view));
    if (picture->view.time != 0) json_object_set_new(frame, "time", json_real(picture->view.time));
    return frame;
}

// nerfstudio ignores a frame's lens where the file has one for all. So it is in one place or the other.
char *write_nerf_transforms(const dataset *all) {
    json_t *root = must(json_pack("{ss ss}", "software", "Diorama", "camera_model", "OPENCV"));
    json_t *lens = describe_lens(&all->pictures[0].view), *frames = must(json_array());
    const bool is_shared = has_one_lens(all, lens);
    if (is_shared) json_object_update(root, lens);
    for (uint32_t i = 0; i < all->count; i++)
        json_array_append_new(frames, describe_frame(&all->pictures[i], !is_shared));
    json_object_set_new(root, "frames", frames);
    json_decref(lens);
    return json_into_line(root);
}
