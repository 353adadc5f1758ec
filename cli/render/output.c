#include "render/output.h"

#include "dataset/dataset.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_DIGITS = 4, BOP_DIGITS = 6, WEBP_MAX_SIDE = 16383 };

// ---- Planning ----

// Looks in the file's name for ####, or for printf's %04d.
static bool find_number_pattern(output *files) {
    for (const char *at = file_name_of(files->path); *at; at++) {
        size_t length = strspn(at, "#"), width_length = strspn(at + 1, "0123456789");
        files->digits = (int)length;
        if (*at == '%' && width_length <= 2 && at[1 + width_length] == 'd') {
            files->digits = (int)strtol(at + 1, NULL, 10);
            length = width_length + 2;
        }
        files->number_at = (size_t)(at - files->path);
        files->number_end = files->number_at + length;
        if (length) return true;
    }
    return false;
}

// A batch makes a folder of each model's name, and `render` takes a name without an ending for a folder.
static bool plan_folder(output *files) {
    const settings *given = files->given;
    const char *name = file_name_of(files->path), *dot = strrchr(name, '.');
    const bool is_dataset = given->cameras || given->labels, is_batch = given->command == COMMAND_BATCH;
    file_format format;
    files->is_piped = !is_batch && names_a_stream(files->path);
    files->is_folder = is_dataset && !files->is_piped && (is_batch || !dot || !find_format(dot + 1, &format));
    files->folder_length = (size_t)(name - files->path);
    if (files->is_folder) files->folder_length += is_batch && dot ? (size_t)(dot - name) : strlen(name);
    files->ending = files->is_piped || files->is_folder ? given->format : dot ? dot + 1 : "";

    if (!find_format(given->format, &format)) return fail("--format takes " FORMAT_NAMES ", not '%s'", given->format);
    if (!find_format(files->ending, &files->format)) {
        return fail("%s: the name must end in " FORMAT_ENDINGS "%s", files->path,
                    *name ? "" : ", or be a folder for --cameras or --labels");
    }
    return !was_given(given, "format") || format == files->format ||
           fail("--format %s and %s contradict", given->format, files->path);
}

static void plan_numbers(output *files) {
    const settings *given = files->given;
    if (!files->frame_count && !files->is_folder) return;
    // A batch's names are those of its models, in which # and % are only characters.
    if (!files->is_folder && given->command == COMMAND_RENDER && find_number_pattern(files)) return;
    const bool has_one_file =
        !files->has_sidecar && !given->cameras && !given->labels && given->layers == 1u << files->main_layer;
    files->is_movie = files->format == FORMAT_MP4 || (files->format == FORMAT_WEBP && has_one_file);
    if (!files->is_folder && !files->is_piped)
        files->number_at = files->number_end = (size_t)(files->ending - 1 - files->path);
    files->digits = snprintf(NULL, 0, "%u", files->frame_count ? files->frame_count - 1 : 0);
    if (files->digits < LEAST_DIGITS) files->digits = LEAST_DIGITS;
    if (writes_dataset(given, DATASET_BOP)) files->digits = BOP_DIGITS;
}

static bool check_depth(const output *files) {
    const settings *given = files->given;
    const bool has_format = was_given(given, "depth-format"), has_depth = has_layer(given->layers, LAYER_DEPTH);
    if (has_format && !has_depth) return fail("--depth-format needs depth in --output");
    if (given->depth_scale > 0 && !(has_depth && output_format_of(files, LAYER_DEPTH) == FORMAT_PNG16)) {
        return fail("--depth-scale needs --depth-format png");
    }
    if (!has_format || files->main_layer != LAYER_DEPTH || files->is_folder) return true;
    const char *wanted = ending_of((file_format)given->depth_format);
    return strcmp(wanted, ending_of(files->format)) == 0 ||
           fail("--depth-format %s and a .%s file contradict", wanted, files->ending);
}

static bool check_mp4(const output *files) {
    const settings *given = files->given;
    if (!files->frame_count) return fail("an .mp4 holds a sequence: add --frames, --turntable or --views");
    if (!files->is_movie || given->sidecar || given->cameras || given->labels ||
        given->layers != 1u << files->main_layer) {
        return fail("an .mp4 is one file of one --output, with no number, sidecar, --cameras or --labels");
    }
    if (files->main_layer == LAYER_ALBEDO) return fail("an .mp4 cannot hold albedo");
    extent size;
    if (!find_common_size(given, &size)) return fail("the views of an .mp4 must have one size");
    return (size.width % 2 == 0 && size.height % 2 == 0) ||
           fail("an .mp4 needs an even width and height, not %ux%u", size.width, size.height);
}

static bool check_piped(const output *files) {
    const settings *given = files->given;
    bool has_one_file = (files->is_movie || files->frame_count < 2) && given->layers == 1u << files->main_layer &&
                        !given->sidecar && !given->cameras && !given->labels;
    return has_one_file || fail("-o - takes one file: one --output, no sidecar, and a sequence only as webp or mp4");
}

static bool check_bop(const output *files) {
    if (!files->is_folder)
        return fail("--labels bop gives the pictures its own names: -o must be a folder, such as 000000/");
    return (files->given->depth_format == FORMAT_PNG16 &&
            (files->format == FORMAT_PNG || files->format == FORMAT_JPEG)) ||
           fail("--labels bop needs pictures in png or jpg, and depth in png");
}

static bool check_flow(const output *files) {
    extent size;
    if (files->frame_count < 2)
        return fail("flow leads from one picture to another: add --frames, --turntable or --views");
    return find_common_size(files->given, &size) || fail("for flow, the views must have one size");
}

static bool check_plan(const output *files) {
    const settings *given = files->given;
    if (files->format == FORMAT_WEBP && (given->size.width > WEBP_MAX_SIDE || given->size.height > WEBP_MAX_SIDE)) {
        return fail("--size is past WebP's limit of %d pixels a side", WEBP_MAX_SIDE);
    }
    if (files->main_layer == LAYER_ID && (files->format == FORMAT_JPEG || files->format == FORMAT_MP4)) {
        return fail("%s cannot hold ids exactly", files->format == FORMAT_JPEG ? "JPEG" : "MP4");
    }
    if (writes_dataset(given, DATASET_COLMAP) && !files->is_folder && strpbrk(file_name_of(files->path), " \t\r\n")) {
        return fail("%s: COLMAP's files cannot hold a name with white space", files->path);
    }
    if ((writes_dataset(given, DATASET_BOP) && !check_bop(files)) || (has_flow(given->layers) && !check_flow(files)))
        return false;
    return check_depth(files) && (files->format != FORMAT_MP4 || check_mp4(files)) &&
           (!files->is_piped || check_piped(files));
}

bool output_plan(const settings *given, const char *path, output *out) {
    *out = (output){.given = given, .path = path, .frame_count = sequence_length(given)};
    while (!has_layer(given->layers, out->main_layer)) out->main_layer++;
    if (!plan_folder(out)) return false;
    const bool implies_sidecar = given->views || has_layer(given->layers, LAYER_ID);
    out->has_sidecar = given->sidecar || (implies_sidecar && !out->is_piped && out->format != FORMAT_MP4);
    plan_numbers(out);
    return check_plan(out);
}

// ---- Names ----

file_format output_format_of(const output *files, layer_kind layer) {
    if (layer == LAYER_DEPTH && files->given->depth_format) return (file_format)files->given->depth_format;
    const bool is_typed = layer == (files->is_folder ? LAYER_COLOR : files->main_layer);
    if (is_typed || holds_floats(files->format)) return files->format;
    return layer == LAYER_DEPTH ? FORMAT_EXR : has_flow(1u << layer) ? FORMAT_NPY : FORMAT_PNG;
}

// A view's name, or else the frame's number.
static char *label_of(const output *files, uint32_t frame) {
    const char *name = files->given->views && !writes_dataset(files->given, DATASET_BOP)
                           ? files->given->listed_views[frame].name
                           : NULL;
    return name ? text_printf("%s", name) : text_printf("%0*u", files->digits, frame);
}

char *output_dataset_path(const output *files, const char *name) {
    const size_t length = files->folder_length;
    return text_printf("%.*s%s%s", (int)length, files->path, length && files->path[length - 1] != '/' ? "/" : "", name);
}

const char *output_in_dataset(const output *files, const char *path) {
    return path + files->folder_length + (path[files->folder_length] == '/');
}

static char *path_in_subfolder(const output *files, uint32_t frame, const char *subfolder, const char *ending) {
    char *label = label_of(files, frame), *name = text_printf("%s/%s.%s", subfolder, label, ending);
    char *path = output_dataset_path(files, name);
    free(name);
    free(label);
    return path;
}

static char *typed_path(const output *files, uint32_t frame) {
    if (!files->frame_count || files->is_movie || files->is_piped) return text_printf("%s", files->path);
    char *label = label_of(files, frame);
    char *path = text_printf("%.*s%s%s%s", (int)files->number_at, files->path,
                             files->number_at == files->number_end ? "-" : "", label, files->path + files->number_end);
    free(label);
    return path;
}

// The main layer's path, with other endings. `first` may be NULL.
static char *path_beside(const output *files, uint32_t frame, const char *first, const char *second) {
    char *main_path = typed_path(files, frame);
    *strrchr(main_path, '.') = '\0';
    char *path = text_printf("%s%s%s.%s", main_path, first ? "." : "", first ? first : "", second);
    free(main_path);
    return path;
}

char *output_layer_path(const output *files, uint32_t frame, layer_kind layer) {
    const char *name = choice_name("output", (int)layer), *ending = ending_of(output_format_of(files, layer));
    const char *colors = writes_dataset(files->given, DATASET_BOP) ? "rgb" : "images";
    if (files->is_folder) return path_in_subfolder(files, frame, layer == LAYER_COLOR ? colors : name, ending);
    return layer == files->main_layer ? typed_path(files, frame) : path_beside(files, frame, name, ending);
}

char *output_path_of(const output *files, uint32_t frame) {
    return output_layer_path(files, frame, files->main_layer);
}

char *output_sidecar_path(const output *files, uint32_t frame) {
    return files->is_folder ? path_in_subfolder(files, frame, "views", "json")
                            : path_beside(files, frame, NULL, "json");
}

char *output_name_prefix(const output *files) {
    const char *name = file_name_of(files->path);
    if (!files->frame_count) return text_printf("%s", name);
    return text_printf("%.*s%s", (int)(files->path + files->number_at - name), name,
                       files->number_at == files->number_end ? "-" : "");
}

char *output_mask_path(const output *files, uint32_t frame, uint32_t labelled, bool is_whole) {
    char name[48];
    snprintf(name, sizeof name, "%s/%06u_%06u.png", is_whole ? "mask" : "mask_visib", frame, labelled);
    return output_dataset_path(files, name);
}

// ---- Every file ----

typedef struct visitor {
    bool (*visit)(const output_file *file, void *context);
    void *context;
} visitor;

// Frees the path.
static bool visit_path(visitor to, char *path, output_file file) {
    file.path = path;
    bool going = to.visit(&file, to.context);
    free(path);
    return going;
}

static bool visit_frame(const output *files, uint32_t frame, visitor to) {
    const bool is_numbered = files->is_folder || (files->frame_count && !files->is_movie);
    const bool path_is_typed = files->given->command == COMMAND_RENDER && !is_numbered;
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        if (!has_layer(files->given->layers, layer)) continue;
        const file_format format = output_format_of(files, layer);
        const output_file file = {.frame = frame,
                                  .format = format,
                                  .is_named = path_is_typed && layer == files->main_layer,
                                  .may_be_unsigned = layer <= LAYER_ID && format <= FORMAT_PFM && !files->is_folder};
        if (!visit_path(to, output_layer_path(files, frame, layer), file)) return false;
    }
    for (uint32_t i = 0; i < 2 * files->labelled_count && writes_dataset(files->given, DATASET_BOP); i++) {
        if (!visit_path(to, output_mask_path(files, frame, i / 2, i % 2), (output_file){.format = FORMAT_PNG}))
            return false;
    }
    return !files->has_sidecar ||
           visit_path(to, output_sidecar_path(files, frame), (output_file){.frame = frame, .format = FORMAT_SIDECAR});
}

bool output_visit(const output *files, shard frames, bool (*visit)(const output_file *file, void *context),
                  void *context) {
    const visitor to = {visit, context};
    const uint32_t count = files->is_piped ? 0 : files->frame_count && !files->is_movie ? files->frame_count : 1;
    for (uint32_t frame = frames.index; frame < count; frame += frames.count) {
        if (!visit_frame(files, frame, to)) return false;
    }
    for (const dataset_file *file = dataset_files; file->name; file++) {
        if (!writes_dataset(files->given, file->kind)) continue;
        if (!visit_path(to, output_dataset_path(files, file->name),
                        (output_file){.format = file->format, .names_pictures = file->names_pictures}))
            return false;
    }
    return true;
}

uint64_t output_file_state(const char *path) {
    return hash_file_state(hash_text(0, file_name_of(path)), path);
}
