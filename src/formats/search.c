// Finding a file that an exporter named by where it lay on the artist's machine, such as "C:\work\chair\maps\Oak.TGA".
//
// The name is tried as it stands. Then, in the folder of the file that names it, the model's folder and the folders
// above that, these are tried in turn:
//
//     work/chair/maps/Oak.TGA   chair/maps/Oak.TGA   maps/Oak.TGA   Oak.TGA   textures/Oak.TGA   ... MODEL.fbm/Oak.TGA
//
// An archive holds one model, so there a file of that name counts wherever it lies. On a disk it does not, since it
// may be another model's. Last, a picture may have been converted, and is looked for under other endings. Every try
// goes through dio_model_files_has, which never looks outside the root.
#include "formats/files.h"

#include <stdio.h>
#include <string.h>

// Each search asks the file system some hundred times, so a model cannot have any number of them fail.
enum { MOST_FOLDERS_KEPT = 3, MOST_FAILED_SEARCHES = 1024 };

#ifdef __EMSCRIPTEN__
// Tells the page, which fetches the file for its next try. See browser/glue.js.
void dio_note_search(const char *folder, const char *name);
#else
#define dio_note_search(folder, name) (void)0
#endif

typedef struct search {
    model_files *files;
    const char *found; // NULL until then
    dio_status status;
} search;

static void try_name(search *self, const char *folder, const char *subfolder, const char *name) {
    model_path inner, path;
    bool exists = false;
    if (self->found || self->status) return;
    if (!dio_join_path(subfolder, name, &inner) || !dio_join_path(folder, inner.text, &path)) return;
    self->status = dio_model_files_has(self->files, path.text, &exists);
    if (exists) self->status = dio_builder_borrow_text(self->files->builder, path.text, &self->found);
}

static void try_folder(search *self, const char *folder, const char *name) {
    static const char *const usual[] = {"textures", "texture", "tex", "maps", "images", "materials"};
    const char *tails[MOST_FOLDERS_KEPT + 1];
    size_t count = 0;
    for (const char *at = name + strlen(name); at > name && count < DIO_COUNT_OF(tails); at--) {
        if (at[-1] == '/') tails[count++] = at;
    }
    if (count < DIO_COUNT_OF(tails) && *name != '/') tails[count++] = name;
    while (count) try_name(self, folder, "", tails[--count]);
    for (size_t i = 0; i < DIO_COUNT_OF(usual); i++) try_name(self, folder, usual[i], dio_name_in_path(name));

    const char *model = self->files->own_name, *dot = model ? strrchr(model, '.') : NULL;
    if (dot) try_name(self, folder, DIO_PATH("%.*s.fbm", (int)(dot - model), model), dio_name_in_path(name));
}

static void try_everywhere(search *self, const char *folder, const char *name) {
    static const char *const others[] = {"", "..", "../.."};
    if (*folder) try_folder(self, folder, name);
    for (size_t i = 0; i < DIO_COUNT_OF(others); i++) try_folder(self, others[i], name);
    const archive_entry *entry = dio_archive_find_name(&self->files->archives, dio_name_in_path(name));
    if (entry) try_name(self, "", "", entry->path);
}

static void try_other_endings(search *self, const char *folder, const char *name) {
    static const char *const pictures[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff", ".dds", ".psd"};
    enum { ENDINGS_TRIED = 3 };
    bool is_picture = false;
    for (size_t i = 0; i < DIO_COUNT_OF(pictures); i++) is_picture |= dio_has_ending(name, pictures[i]);
    for (size_t i = 0; is_picture && i < ENDINGS_TRIED; i++) {
        model_path other;
        snprintf(other.text, sizeof other.text, "%.*s%s", (int)(strrchr(name, '.') - name), name, pictures[i]);
        if (!dio_has_ending(name, pictures[i])) try_everywhere(self, folder, other.text);
    }
}

dio_status dio_model_files_search(model_files *files, const char *folder, const char *name, const char **out_name) {
    model_path straight, meant;
    snprintf(straight.text, sizeof straight.text, "%s", name);
    for (char *c = strchr(straight.text, '\\'); c; c = strchr(c, '\\')) *c = '/';
    bool has_drive = *straight.text && straight.text[1] == ':';

    search self = {.files = files};
    if (!files->is_in_archive) dio_note_search(folder, straight.text);
    if (!has_drive) try_name(&self, folder, "", straight.text);
    if (!self.found && files->failed_searches < MOST_FAILED_SEARCHES) {
        try_everywhere(&self, folder, straight.text);
        try_other_endings(&self, folder, straight.text);
        files->failed_searches += !self.found;
    }
    *out_name = self.found;
    if (self.found || self.status) return self.status;
    dio_join_path(has_drive ? "" : folder, straight.text, &meant);
    return dio_builder_borrow_text(files->builder, meant.text, out_name);
}
