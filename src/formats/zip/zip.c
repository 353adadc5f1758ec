// A zip archive stands for the one model inside it. USDZ and 3MF files are such archives, whose rules say which entry
// that is.
#include "formats/format.h"

#include <stdio.h>

// Sites pack an uploaded archive into one of their own, beside its textures. Nobody goes deeper.
enum { MOST_NESTED_ARCHIVES = 3, MOST_NAMES_SHOWN = 8, MOST_ENTRIES_TRIED = 64 };

typedef struct choice {
    archive_entry *first;
    size_t count;
    char names[800];
} choice;

static void consider(choice *self, archive_entry *entry) {
    size_t length = strlen(self->names);
    if (!self->count) self->first = entry;
    if (self->count++ >= MOST_NAMES_SHOWN) return;
    snprintf(self->names + length, sizeof self->names - length, "%s\"%.90s\"", length ? ", " : "", entry->path + 1);
}

// macOS adds a hidden twin of each file.
static bool is_hidden(const archive_entry *entry) {
    return *dio_name_in_path(entry->path) == '.' || strstr(entry->path, "/__MACOSX/");
}

// `endings` ends with NULL.
static bool ends_as(const archive_entry *entry, const char *const *endings) {
    while (*endings && !dio_has_ending(entry->path, *endings)) endings++;
    return *endings && !is_hidden(entry);
}

static void consider_endings(choice *self, archive_listing listing, const char *const *endings) {
    for (size_t i = 0; i < listing.count; i++) {
        if (ends_as(&listing.entries[i], endings)) consider(self, &listing.entries[i]);
    }
}

// A 3MF package names its model in "_rels/.rels", by an attribute such as Target="/3D/3dmodel.model".
static dio_status find_3mf_model(model_files *files, const char *folder, choice *out) {
    model_path path;
    model_bytes text = {0};
    dio_join_path(folder, "_rels/.rels", &path);
    archive_entry *relations = dio_archive_find(&files->archives, path.text);
    if (relations) DIO_TRY(dio_archive_unpack(&files->archives, files->builder, relations, &text));
    for (size_t start = 0, at = 0; at < text.size && !out->count; at++) {
        if (text.data[at] != '"' && text.data[at] != '\'') continue;
        dio_path_text value = dio_format_path("./%.*s", (int)DIO_MIN(at - start, 500), (const char *)text.data + start);
        start = at + 1;
        if (!dio_has_ending(value.text, ".model") || !dio_join_path(folder, value.text, &path)) continue;
        archive_entry *model = dio_archive_find(&files->archives, path.text);
        if (model) consider(out, model);
    }
    return DIO_OK;
}

// Where no name says that it is a model, the content may.
static dio_status consider_contents(model_files *files, archive_listing listing, choice *out) {
    for (size_t i = 0; i < DIO_MIN(listing.count, MOST_ENTRIES_TRIED); i++) {
        archive_entry *entry = &listing.entries[i];
        model_bytes bytes;
        if (is_hidden(entry) || dio_has_ending(entry->path, ".json")) continue;
        DIO_TRY(dio_archive_unpack(&files->archives, files->builder, entry, &bytes));
        if (dio_is_model(bytes) || dio_refuse_known_format(bytes, entry->path)) consider(out, entry);
    }
    return DIO_OK;
}

static dio_status choose_model(model_files *files, const char *folder, archive_listing listing, choice *out) {
    static const char *const layers[] = {".usdc", ".usda", ".usd", NULL}, *const archives[] = {".zip", NULL};
    static const char *const models[] = {".glb", ".gltf", ".vrm",  ".obj",   ".fbx", ".stl",
                                         ".ply", ".3mf",  ".usdz", ".model", NULL};
    DIO_TRY(find_3mf_model(files, folder, out));
    if (out->count) return DIO_OK;
    consider_endings(out, listing, models);
    // A USDZ starts with the layer that refers to the others, which may be packages themselves.
    bool is_usdz = listing.count && ends_as(listing.entries, layers) && listing.entries->method == 0;
    if (is_usdz) *out = (choice){listing.entries, 1, ""};
    if (!is_usdz) consider_endings(out, listing, layers);
    if (!out->count) consider_endings(out, listing, archives);
    return out->count ? DIO_OK : consider_contents(files, listing, out);
}

static dio_status open_model(model_files *files, const char *folder, model_bytes *file, const char **out_path) {
    archive_listing listing;
    choice found = {0};
    DIO_TRY(dio_archive_open(&files->archives, files->builder, *file, folder, &listing));
    DIO_TRY(choose_model(files, folder, listing, &found));
    if (found.count > 1) {
        return dio_fail_with_fix(DIO_MODEL_INVALID, "", "Unpack the archive, and open one of them.",
                                 "the archive holds %zu models (%s%s); unpack it, and open one", found.count,
                                 found.names, found.count > MOST_NAMES_SHOWN ? ", and more" : "");
    }
    if (found.count) {
        *out_path = found.first->path;
        return dio_model_files_enter(files, found.first, file);
    }
    for (size_t i = 0; i < listing.count; i++) consider(&found, &listing.entries[i]);
    if (!found.count) return dio_fail(DIO_MODEL_INVALID, "", "the archive is empty");
    return dio_fail(DIO_MODEL_INVALID, "", "the archive holds no model, only %s%s", found.names,
                    found.count > MOST_NAMES_SHOWN ? " and more" : "");
}

dio_status dio_read_zip(model_bytes file, model_files *files, model_builder *builder) {
    const char *path = "/";
    for (size_t depth = 0; dio_is_zip(file); depth++) {
        DIO_TRY(dio_check_model_limit((double)depth + 1, "archives within each other", MOST_NESTED_ARCHIVES, "fixed"));
        files->package = path;
        DIO_TRY(open_model(files, path, &file, &path));
    }
    dio_status status = dio_read_model(file, files, builder);
    if (!status || status == DIO_OUT_OF_MEMORY) return status;
    const dio_error *error = dio_last_error();
    return dio_fail_with_fix(status, error->path, error->fix, "\"%.200s\" in the archive: %s", path + 1,
                             error->message);
}
