#include "render/overwrite.h"

#include "failure.h"
#include "render/sidecar.h"
#include "render/signature.h"

#include <diorama/platform.h>

#include <stdlib.h>
#include <string.h>

// ---- Inputs ----

static char *identity_in(dio_file_info file, const char *name) {
    if (file.kind == DIO_FILE_NONE) return NULL;
    return text_printf("%llx:%llx/%s", (unsigned long long)file.volume, (unsigned long long)file.number, name);
}

// A missing file is known by its folder and its name. NULL if the folder is missing too; else the caller frees it.
static char *identity_of(const char *path) {
    dio_file_info file = file_info(path);
    const char *name = file.kind == DIO_FILE_NONE ? file_name_of(path) : "";
    if (file.kind == DIO_FILE_NONE) {
        char *folder = folder_of(path);
        file = file_info(folder);
        free(folder);
    }
    return identity_in(file, name);
}

// Takes over `identity`, which may be NULL.
static void add_identity(input_set *inputs, char *identity, const char *path) {
    if (!inputs->paths) inputs->paths = must(json_object());
    if (identity) json_object_set_new_nocheck(inputs->paths, identity, json_text(path));
    free(identity);
}

void input_set_add(input_set *inputs, const char *path) {
    add_identity(inputs, path ? identity_of(path) : NULL, path);
}

// The shell may have led it to a file.
static void add_standard_input(input_set *inputs) {
    dio_file_info piped;
    if (!dio_get_stream_info(DIO_STREAM_INPUT, &piped))
        add_identity(inputs, identity_in(piped, ""), "on standard input");
}

void input_set_add_flags(input_set *inputs, const settings *given) {
    if (names_a_file(given->environment)) input_set_add(inputs, given->environment);
    if (given->views && names_a_stream(given->views)) {
        add_standard_input(inputs);
    } else {
        input_set_add(inputs, given->views);
    }
    for (uint32_t i = 0; i < given->listed_view_count; i++) input_set_add(inputs, given->listed_views[i].environment);
}

void input_set_add_model(input_set *inputs, const model_file *model) {
    if (names_a_stream(model->path)) add_standard_input(inputs);
    for (size_t i = 0; i < json_array_size(model->files); i++) {
        input_set_add(inputs, json_string_value(json_array_get(model->files, i)));
    }
}

void input_set_free(input_set *inputs) {
    json_decref(inputs->paths);
    inputs->paths = NULL;
}

bool check_not_an_input(const input_set *inputs, const char *path) {
    char *identity = identity_of(path);
    const char *input = identity ? json_string_value(json_object_get(inputs->paths, identity)) : NULL;
    free(identity);
    return !input || fail("%s: this output would replace the input %s; write it somewhere else", path, input);
}

// ---- Files that are in the way ----

typedef struct overwrite_check {
    const output *files;
    const input_set *inputs;
    provenance known;
} overwrite_check;

static bool is_damaged(const output_file *file) {
    if (file->format == FORMAT_SIDECAR || file->format == FORMAT_JSON) {
        return sidecar_origin_of(file->path) == SIDECAR_NOT_JSON;
    }
    if (!image_format_of(file->format) && file->format != FORMAT_PNG16) return false; // nothing here can tell
    dio_image image = {0};
    dio_status status = dio_image_load(file->path, NULL, &image);
    dio_image_destroy(image);
    return status == DIO_IMAGE_INVALID || status == DIO_UNSUPPORTED;
}

// Before pictures were signed, a sidecar was the only sign that the pictures beside it were the command's.
static bool has_unsigned_sidecar(const output *files, uint32_t frame) {
    char *path = output_sidecar_path(files, frame);
    bool found = sidecar_origin_of(path) == SIDECAR_UNSIGNED;
    free(path);
    return found;
}

static bool is_ours(const overwrite_check *check, const output_file *file) {
    if (file->format == FORMAT_SIDECAR) {
        sidecar_origin origin = sidecar_origin_of(file->path);
        if (origin == SIDECAR_SIGNED || origin == SIDECAR_UNSIGNED) return true;
    } else if (is_signed(file->path) || (file->may_be_unsigned && (check->known == PROVENANCE_UNSIGNED ||
                                                                   has_unsigned_sidecar(check->files, file->frame)))) {
        return true;
    }
    return check->known != PROVENANCE_UNKNOWN && is_damaged(file);
}

// Renders of a.png and of b.png into one folder would otherwise take each other's cameras and labels.
static bool describes_other_pictures(const output *files, const output_file *file) {
    char *text = NULL;
    if (!file->names_pictures || files->is_folder || !is_signed(file->path) ||
        dio_read_file(file->path, SIZE_MAX - 1, &text, &(size_t){0})) {
        return false;
    }
    char *prefix = output_name_prefix(files), *quoted = json_into_line(json_text(prefix));
    char *wanted =
        file->format == FORMAT_JSON ? text_printf("%.*s", (int)strlen(quoted) - 1, quoted) : text_printf(" %s", prefix);
    const bool is_other = !strstr(text, wanted);
    free(wanted);
    free(quoted);
    free(prefix);
    dio_free(text);
    return is_other;
}

static bool check_file(const output_file *file, void *context) {
    const overwrite_check *check = context;
    dio_file_info old;
    if (!check_not_an_input(check->inputs, file->path) || !ok(dio_get_file_info(file->path, &old))) return false;
    if (old.kind == DIO_FILE_NONE) return true;
    if (old.kind != DIO_FILE_REGULAR) return ok(dio_check_writable(file->path)); // which says what is wrong
    if (describes_other_pictures(check->files, file)) {
        return fail("%s: this output would replace the one of other pictures; give each render its own folder",
                    file->path);
    }
    return file->is_named || old.size == 0 || is_ours(check, file) ||
           fail("%s: this output would replace a file that Diorama did not write; move that file, or write "
                "somewhere else",
                file->path);
}

bool check_overwrites(const output *files, shard frames, const input_set *inputs, provenance known) {
    return output_visit(files, frames, check_file, &(overwrite_check){files, inputs, known});
}
