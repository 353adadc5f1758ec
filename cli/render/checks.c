#include "render/checks.h"

#include "dataset/dataset.h"
#include "failure.h"
#include "options/shot.h"
#include "render/overwrite.h"

#include <stdlib.h>

bool check_render_usage(const settings *given, output *out) {
    if (!check_camera_flags(given) || !check_dataset_views(given) || !output_plan(given, given->out, out)) return false;
    if (given->shard.count == 1) return true;
    if (given->real_time) return fail("--shard cannot split --realtime, whose frames build on one another");
    if (given->cameras || given->labels) return fail("--shard cannot split the files of --cameras and --labels");
    if (!out->frame_count) return fail("--shard splits a sequence: add --frames, --turntable or --views");
    return !(out->is_movie || out->is_piped) ||
           fail("--shard cannot split one animated file: write numbered ones, such as out-####.png");
}

// A dataset's folder is made when there is something to put in it.
bool check_first_file(const output *files) {
    const uint32_t first = files->given->shard.index;
    if (files->is_piped || (first && first >= files->frame_count)) return true;
    char *path = output_path_of(files, first), *folder = folder_of(path);
    bool writable = (files->is_folder && file_info(folder).kind == DIO_FILE_NONE) || ok(dio_check_writable(path));
    free(folder);
    free(path);
    return writable;
}

bool check_nothing_is_lost(const model_file *model, output *files) {
    input_set inputs = {0};
    files->labelled_count = count_labelled(&model->scene);
    input_set_add_flags(&inputs, files->given);
    input_set_add_model(&inputs, model);
    bool safe = check_overwrites(files, files->given->shard, &inputs, PROVENANCE_UNKNOWN);
    input_set_free(&inputs);
    return safe;
}
