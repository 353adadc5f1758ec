#include "options/view_keys.h"

#include "failure.h"
#include "options/values.h"

#include <stdlib.h>
#include <string.h>

// In these lists, every word has a space on each side.
static const char read_keys[] =
    " eye target up camera_to_world convention fx fy cx cy camera_angle_x camera_angle_y fov "
    "ortho near far width height time animation env_rotation exposure ground ground_fades projection "
    "azimuth elevation distance name env env_intensity "
    "distortion distortion_params k1 k2 k3 k4 k5 k6 p1 p2 s1 s2 s3 s4 ";
// They follow from the other keys, or serve training and not the camera. In the original NeRF's files, "rotation" is a
// number: the step between frames.
static const char skipped_keys[] =
    " world_to_camera ids software frames file_path mask_path depth_path depth_file_path "
    "ply_file_path colmap_im_id sharpness aabb aabb_scale scale offset applied_transform "
    "applied_scale orientation_override train_filenames val_filenames test_filenames "
    "depth_scale normalized objects integer_depth_scale n_extra_learnable_dims ";
// Harmless while they are 0 or false.
static const char distortion_keys[] = " sx1 sy1 skew is_fisheye fisheye latlong equirectangular ftheta_p0 ftheta_p1 "
                                      "rolling_shutter aperture ";
// Other forms of a pose and of a lens. Datasets often note them beside a form that is read, which then counts.
static const char other_pose_keys[] = " extrinsics extrinsic extrinsic_matrix position location translation rotation "
                                      "quaternion orientation look_at lookat ";
static const char other_lens_keys[] = " k intrinsics intrinsic intrinsic_matrix camera_matrix focal focal_length fl "
                                      "fovx fovy fov_x fov_y x_fov y_fov xfov yfov hfov vfov ";
static const char other_camera_keys[] = " principal_point shift_x shift_y zoom aspect orthographic roll znear zfar "
                                        "transform_matrix_start transform_matrix_end ";
// Each of these is a pinhole camera, with at most OpenCV's distortion.
static const char pinhole_models[] = " pinhole simple_pinhole perspective opencv full_opencv radial simple_radial ";
static const char lens_keys[] = " fx fy camera_angle_x camera_angle_y fov ortho ";

static const struct {
    const char *theirs, *ours;
} aliases[] = {{"fl_x", "fx"},
               {"fl_y", "fy"},
               {"w", "width"},
               {"h", "height"},
               {"dist", "distortion"},
               {"dist_coeffs", "distortion"},
               {"distortion_coefficients", "distortion"},
               {"transform_matrix", "camera_to_world"}};

static bool is_zero(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!is_zero(json_array_get(value, i))) return false;
    }
    return json_is_array(value) || json_is_false(value) || json_is_null(value) ||
           (json_is_number(value) && json_number_value(value) == 0);
}

static bool check_camera_model(const char *key, const json_t *value) {
    char *model = lower_case(json_is_string(value) ? json_string_value(value) : "?");
    bool usable =
        is_listed(pinhole_models, model) || fail("\"%s\" is %s, and only a pinhole camera is drawn", key, model);
    free(model);
    return usable;
}

static bool keep(const char *name, json_t *value, json_t *out) {
    const json_t *before = json_object_get(out, name);
    if (before && !json_equal(before, value)) return fail("two keys give \"%s\" different values", name);
    return json_object_set(out, name, value) == 0 || fail("out of memory");
}

static bool refuse_key(const char *key) {
    return fail("\"%s\" is not read, so the camera would be wrong: give the pose as \"eye\" and \"target\" or "
                "\"camera_to_world\", and the lens as \"fov\" or \"fx\", \"fy\", \"cx\" and \"cy\"",
                key);
}

// `name` is the key in lower case.
static bool normalize_key(const char *key, const char *name, json_t *value, json_t *out, json_t *unknown) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (strcmp(name, aliases[i].theirs) == 0) name = aliases[i].ours;
    }
    if (is_listed(read_keys, name)) return keep(name, value, out);
    if (is_listed(skipped_keys, name) || (strcmp(name, "rotation") == 0 && json_is_number(value))) return true;
    if (is_listed(" camera_model camera_type ", name)) return check_camera_model(key, value);
    if (is_listed(distortion_keys, name)) {
        return is_zero(value) ||
               fail("\"%s\" is not 0, and only a pinhole camera with OpenCV's distortion is drawn", key);
    }
    if (is_listed(other_camera_keys, name)) return refuse_key(key);
    if (is_listed(other_pose_keys, name)) json_object_set_new(out, "other pose", json_string(key));
    if (is_listed(other_lens_keys, name)) json_object_set_new(out, "other lens", json_string(key));
    json_object_set_new(unknown, key, json_null());
    return true;
}

bool normalize_view_keys(json_t *object, json_t *out, json_t *unknown) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        char *name = lower_case(key);
        bool usable = normalize_key(key, name, value, out, unknown);
        free(name);
        if (!usable) return false;
    }
    return true;
}

// nerfstudio lets a frame replace the shared "fl_x" alone. Any other lens of a frame's own replaces the shared one
// whole.
static bool replaces_the_lens(json_t *frame, const json_t *shared) {
    const char *key;
    json_t *value;
    json_object_foreach(frame, key, value) {
        bool is_outranked = strncmp(key, "camera_angle", 12) == 0 && json_object_get(shared, "fx");
        if (is_listed(lens_keys, key) && (is_outranked || !json_object_get(shared, key))) return true;
    }
    return false;
}

void inherit_view_keys(json_t *frame, json_t *shared) {
    const bool has_own_lens = replaces_the_lens(frame, shared);
    const char *key;
    json_t *value;
    json_object_foreach(shared, key, value) {
        if (!json_object_get(frame, key) && !(has_own_lens && is_listed(lens_keys, key)))
            json_object_set(frame, key, value);
    }
}

static bool has_any(json_t *keys, const char *names) {
    const char *key;
    json_t *value;
    json_object_foreach(keys, key, value) {
        if (is_listed(names, key)) return true;
    }
    return false;
}

bool check_other_forms(json_t *keys) {
    const char *pose = json_string_value(json_object_get(keys, "other pose"));
    const char *lens = json_string_value(json_object_get(keys, "other lens"));
    if (pose && !has_any(keys, " eye camera_to_world ")) return refuse_key(pose);
    return !lens || has_any(keys, lens_keys) || refuse_key(lens);
}
