#include "formats/files.h"

#include "formats/letter_case.h"

#include <diorama/platform.h>

#include <string.h>

typedef struct known_file {
    const char *named;   // the path as the model has it
    const char *real;    // what to open; NULL if there is no such file
    const char *problem; // why not
    model_bytes bytes;   // NULL until it is read
} known_file;

void dio_model_files_free(model_files *files) {
    for (size_t i = 0; i < files->blocks.count; i++) dio_free(files->blocks.items[i]);
    dio_free(files->blocks.items);
    dio_free(files->known.slots);
    dio_free(files->listings.slots);
    dio_free(files->images.slots);
    dio_archives_free(&files->archives);
}

// ---- Reading ----

dio_status dio_model_files_adopt(model_files *files, void *block) {
    dio_status status = block ? dio_array_push(&files->blocks, block) : DIO_OUT_OF_MEMORY;
    if (status) dio_free(block);
    return status;
}

static bool ask_callback(model_files *files, const char *path, const void **out, size_t *out_size) {
    const dio_model_options *options = &files->builder->options;
    dio_leave_c_locale(files->locale);
    bool exists = options->read(path, out, out_size, options->user);
    files->locale = dio_enter_c_locale();
    return exists && (*out || !*out_size);
}

static dio_status read_through_callback(model_files *files, const char *path, size_t room, char **out,
                                        size_t *out_size) {
    const void *lent = NULL;
    if (!ask_callback(files, path, &lent, out_size))
        return dio_fail(DIO_IO, path, "the read callback has no such file");
    if (*out_size > room) return dio_fail(DIO_LIMIT, path, "the file has %zu bytes; the limit is %zu", *out_size, room);
    *out = dio_duplicate(lent, *out_size, 1);
    return DIO_OK;
}

static dio_status read_file(model_files *files, const char *path, model_bytes *out) {
    const dio_model_options *options = &files->builder->options;
    dio_model_info *info = &files->builder->model->info;
    size_t room = (size_t)DIO_MIN(options->max_file_bytes - info->file_bytes, SIZE_MAX / 2), size = 0;
    char *bytes = NULL;
    dio_status status = options->read ? read_through_callback(files, path, room, &bytes, &size)
                                      : dio_read_file(path, room, &bytes, &size);
    if (status == DIO_LIMIT) return dio_fail(status, path, "%s (max_file_bytes)", dio_last_error()->message);
    DIO_TRY(status);
    DIO_TRY(dio_model_files_adopt(files, bytes));
    info->file_bytes += size;
    *out = (model_bytes){(const unsigned char *)bytes, size};
    return DIO_OK;
}

dio_status dio_model_files_read_own(model_files *files, const char *path, model_bytes *out) {
    DIO_TRY(dio_builder_add_name(files->builder, DIO_MODEL_FILES, path));
    files->own_name = dio_name_in_path(path);
    return read_file(files, path, out);
}

dio_status dio_model_files_enter(model_files *files, archive_entry *entry, model_bytes *out) {
    files->is_in_archive = files->has_confines = true;
    files->own_name = dio_name_in_path(entry->path);
    dio_join_path("", "/", &files->real_root);
    dio_join_path(entry->path, "..", &files->real_folder);
    return dio_archive_unpack(&files->archives, files->builder, entry, out);
}

// ---- Confinement ----

// Follows symbolic links. `out` may hold `path`.
static dio_status resolve(const char *path, model_path *out) {
    char *resolved = NULL;
    DIO_TRY(dio_resolve_path(*path ? path : ".", &resolved));
    bool fits = dio_join_path("", resolved, out);
    dio_free(resolved);
    return fits ? DIO_OK : dio_fail(DIO_IO, "", "the path is too long");
}

static dio_status find_folder(const model_files *files, const char *folder, model_path *out) {
    dio_status status = !files->builder->options.read    ? resolve(folder, out)
                        : dio_join_path("", folder, out) ? DIO_OK
                                                         : DIO_IO;
    return status == DIO_IO ? dio_fail(DIO_IO, "", "there is no folder \"%s\"", folder) : status;
}

static dio_status find_confines(model_files *files, const char *label) {
    if (files->has_confines) return DIO_OK;
    if (!files->folder) {
        return dio_fail_with_fix(DIO_GLTF_URI, "", "Set `folder` or `read` in the options.",
                                 "\"%.300s\" cannot be read: a model in memory has no folder", label);
    }
    const char *root = files->builder->options.root;
    DIO_TRY(find_folder(files, files->folder, &files->real_folder));
    DIO_TRY(find_folder(files, root ? root : files->folder, &files->real_root));
    files->has_confines = true;
    return DIO_OK;
}

// The model's folder or the root, whichever the path lies in; NULL if neither.
static const char *confine_of(const model_files *files, const char *path) {
    if (dio_is_inside_folder(path, files->real_folder.text)) return files->real_folder.text;
    return dio_is_inside_folder(path, files->real_root.text) ? files->real_root.text : NULL;
}

static dio_status check_confined(const model_files *files, const char *path, const char *label) {
    if (confine_of(files, path)) return DIO_OK;
    return dio_fail(DIO_GLTF_URI, "",
                    "\"%.300s\" leads outside the model's folder; to allow that, name a wider root (--root DIR)",
                    label);
}

// ---- Finding a file ----

// Goes from the folder `at` to its entry `name`, in that case if there is one, and on through any link.
static dio_status step_in_any_case(model_files *files, model_path *at, const char *name) {
    model_path next;
    dio_status status = dio_join_path(at->text, name, &next) ? resolve(next.text, &next) : DIO_IO;
    if (status == DIO_IO) {
        const char *entry = NULL;
        DIO_TRY(dio_find_in_any_case(files->builder, &files->listings, at->text, name, &entry));
        if (!dio_join_path(at->text, entry ? entry : name, &next)) return dio_fail(DIO_IO, "", "the path is too long");
        status = resolve(next.text, &next);
    }
    *at = next;
    return status;
}

// Each step is confined, so that no folder outside the root is ever listed.
static dio_status resolve_in_any_case(model_files *files, const char *path, const char *label, model_path *out) {
    const char *start = confine_of(files, path);
    dio_join_path("", start, out);
    model_path rest;
    dio_join_path("", path + strlen(start) + (path[strlen(start)] == '/'), &rest);
    for (char *name = rest.text; *name;) {
        char *end = name + strcspn(name, "/"), *next = end + (*end == '/');
        *end = '\0';
        DIO_TRY(step_in_any_case(files, out, name));
        if (strcmp(out->text, start) != 0) DIO_TRY(check_confined(files, out->text, label));
        name = next;
    }
    return DIO_OK;
}

// Fills in where the file really is, or why it is not there, and lists it.
static dio_status locate(model_files *files, const char *label, known_file *file) {
    model_path real;
    const char *listed = file->real = file->named;
    if (files->builder->options.read) return dio_builder_add_name(files->builder, DIO_MODEL_FILES, listed);
    dio_status status = resolve(file->named, &real);
    if (status == DIO_IO) {
        status = resolve_in_any_case(files, file->named, label, &real);
        if (!status) listed = real.text;
    }
    if (status == DIO_IO) {
        const char *message = dio_last_error()->message, *reason = strstr(message, "path: ");
        file->real = NULL;
        DIO_TRY(dio_builder_borrow_text(files->builder, reason ? reason + strlen("path: ") : message, &file->problem));
    } else {
        DIO_TRY(status);
        DIO_TRY(check_confined(files, real.text, label));
        DIO_TRY(dio_builder_borrow_text(files->builder, real.text, &file->real));
    }
    return dio_builder_add_name(files->builder, DIO_MODEL_FILES, listed);
}

static dio_status find_file(model_files *files, const char *path, const char *label, known_file **out) {
    uint64_t key = dio_hash(0, path, strlen(path));
    *out = dio_table_get(&files->known, key);
    if (*out && strcmp((*out)->named, path) == 0) return DIO_OK;
    known_file file = {0};
    DIO_TRY(dio_builder_borrow_text(files->builder, path, &file.named));
    DIO_TRY(locate(files, label, &file));
    DIO_TRY(dio_builder_borrow(files->builder, 1, sizeof file, out));
    **out = file;
    return dio_table_put(&files->known, key, *out);
}

static dio_status make_path(model_files *files, const char *name, const char *label, model_path *out) {
    model_path straight;
    size_t length = strlen(name);
    bool fits = length < sizeof straight.text;
    for (size_t i = 0; fits && i <= length; i++) straight.text[i] = (char)(name[i] == '\\' ? '/' : name[i]);
    if (fits && length > 2 && straight.text[1] == ':' && straight.text[2] == '/') {
        return dio_fail(DIO_GLTF_URI, "", "\"%.300s\" is on a Windows drive, outside the model's folder", label);
    }
    if (fits && !files->is_in_archive && !files->builder->options.read && dio_path_has_reserved_name(straight.text)) {
        return dio_fail(DIO_GLTF_URI, "", "\"%.300s\" is a name that Windows reserves, and no file's", label);
    }
    DIO_TRY(find_confines(files, label));
    if (fits && dio_join_path(files->real_folder.text, straight.text, out)) return DIO_OK;
    return dio_fail(DIO_IO, "", "the path of \"%.300s\" is too long", label);
}

static dio_status fetch_entry(model_files *files, const char *path, const char *label, model_bytes *out) {
    archive_entry *entry = dio_archive_find(&files->archives, path);
    if (!entry) return dio_fail(DIO_IO, "", "cannot open \"%.300s\": it is not in the archive", label);
    return out ? dio_archive_unpack(&files->archives, files->builder, entry, out) : DIO_OK;
}

static dio_status check_present(model_files *files, const char *name) {
    model_path path, real;
    DIO_TRY(make_path(files, name, name, &path));
    DIO_TRY(check_confined(files, path.text, name));
    if (dio_archive_find(&files->archives, path.text)) return DIO_OK;
    if (files->is_in_archive) return DIO_IO;
    if (files->builder->options.read)
        return ask_callback(files, path.text, &(const void *){NULL}, &(size_t){0}) ? DIO_OK : DIO_IO;
    dio_status status = resolve(path.text, &real);
    DIO_TRY(status == DIO_IO ? resolve_in_any_case(files, path.text, name, &real) : status);
    DIO_TRY(check_confined(files, real.text, name));
    dio_file_info info;
    DIO_TRY(dio_get_file_info(real.text, &info));
    return info.kind == DIO_FILE_REGULAR ? DIO_OK : DIO_IO;
}

dio_status dio_model_files_has(model_files *files, const char *name, bool *out) {
    dio_status status = check_present(files, name);
    *out = !status;
    return status == DIO_OUT_OF_MEMORY || status == DIO_LIMIT ? status : DIO_OK;
}

// The path is confined before the file system is asked, so that no message tells what exists outside the root.
dio_status dio_model_files_fetch(model_files *files, const char *name, const char *label, model_bytes *out) {
    model_path path;
    known_file *file = NULL;
    DIO_TRY(make_path(files, name, label, &path));
    DIO_TRY(check_confined(files, path.text, label));
    if (files->is_in_archive || dio_archive_find(&files->archives, path.text))
        return fetch_entry(files, path.text, label, out);
    DIO_TRY(find_file(files, path.text, label, &file));
    if (!file->real) return dio_fail(DIO_IO, "", "cannot open \"%.300s\": %s", label, file->problem);
    if (!out) return DIO_OK;
    dio_status status = file->bytes.data ? DIO_OK : read_file(files, file->real, &file->bytes);
    *out = file->bytes;
    return status ? dio_fail(status, "", "\"%.300s\": %s", label, dio_last_error()->message) : DIO_OK;
}
