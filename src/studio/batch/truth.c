// Each object's pose, boxes and counts of pixels in each view.
#include "base/error.h"
#include "studio/batch/batch.h"
#include "studio/batch/lens.h"
#include "studio/batch/pose.h"

static void box_of(const dio_batch_state *self, const uint32_t reach[4], int32_t out[4]) {
    const int32_t size[] = {(int32_t)self->width, (int32_t)self->height};
    for (size_t axis = 0; axis < 2 && reach[0]; axis++) {
        out[axis] = 2 * size[axis] - (int32_t)reach[axis];
        out[2 + axis] = (int32_t)reach[2 + axis] - size[axis] - out[axis];
    }
}

static void pose_in_camera(const dio_shot_view *view, dio_camera_axes convention, const double pose[16],
                           double out[16]) {
    const dio_basis axes = dio_view_axes(view);
    const double sign = convention == DIO_CAMERA_AXES_OPENCV ? 1 : -1;
    dio_affine result;
    for (size_t i = 0; i < 4; i++) {
        dio_dvec3 column = dio_dvec3_of(pose + 4 * i);
        column = dio_to_camera_axes(&axes, i == 3 ? dio_dsub(column, view->eye) : column);
        result.c[i][0] = column.x, result.c[i][1] = column.y * sign, result.c[i][2] = column.z * sign;
    }
    dio_pose_of_affine(&result, out);
}

static dio_object_truth truth_of(const dio_batch_state *self, const dio_cast_tally tallies[DIO_TALLY_KINDS]) {
    const dio_cast_tally *framed = &tallies[DIO_TALLY_FRAMED], *beyond = &tallies[DIO_TALLY_BEYOND];
    dio_object_truth truth = {.visible_pixels = tallies[DIO_TALLY_VISIBLE].count,
                              .framed_pixels = framed->count,
                              .whole_pixels = framed->count + beyond->count};
    uint32_t whole[4];
    for (size_t i = 0; i < 4; i++) whole[i] = DIO_MAX(framed->reach[i], beyond->reach[i]);
    box_of(self, tallies[DIO_TALLY_VISIBLE].reach, truth.visible_box);
    box_of(self, whole, truth.whole_box);
    return truth;
}

dio_status dio_batch_count_objects(const dio_batch_state *self, const dio_piece_of_batch *piece) {
    const size_t count = self->composition->members.count, size = count * DIO_TALLY_KINDS * sizeof(dio_cast_tally);
    dio_cast_tally *tallies = dio_allocate_raw(piece->view_count, size);
    dio_status status =
        tallies ? dio_readback_get_bytes(piece->tallies, tallies, piece->view_count * size) : DIO_OUT_OF_MEMORY;
    for (size_t i = 0; !status && i < piece->view_count; i++) {
        dio_shot_view view;
        status = dio_batch_view(self, piece->first_view + i, &view);
        for (size_t j = 0; !status && j < count; j++) {
            const dio_composition_moment moment = dio_batch_moment(self, piece->first_view + i, &view);
            dio_object_truth *out = &self->options.objects[(piece->first_view + i) * count + j];
            *out = truth_of(self, tallies + (i * count + j) * DIO_TALLY_KINDS);
            out->id = self->ids[j];
            pose_in_camera(&view, self->options.convention, dio_pose_at(self->composition, &moment, j),
                           out->object_to_camera);
        }
    }
    dio_free(tallies);
    return status;
}
