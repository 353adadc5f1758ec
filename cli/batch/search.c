// Links to folders are followed, but each folder is searched once, so a cycle ends. Links wait until the real folders
// have been searched, so that a new link to one of those does not rename its pictures.
#include "batch/search.h"

#include "batch/path_text.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KINDS_SHOWN = 6 };
static const char *const model_endings[] = {".glb", ".gltf", ".vrm",  ".obj",  ".fbx", ".stl", ".ply",
                                            ".3mf", ".usdz", ".usdc", ".usda", ".usd", ".zip"};

typedef struct search {
    void (*found)(const char *path, void *context);
    void *context;
    json_t *skipped;
    json_t *searched;   // a set of the folders' identities
    json_t *links;      // the paths of linked folders, in the order found
    const char *folder; // the one being listed
} search;

static bool names_a_model(const char *name) {
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(model_endings); i++) {
        if (same_ignoring_case(ending, model_endings[i])) return true;
    }
    return false;
}

static void count_skipped(search *s, const char *kind) {
    char *key = lower_case(kind);
    json_int_t count = json_integer_value(json_object_get(s->skipped, key));
    json_object_set_new_nocheck(s->skipped, key, json_integer(count + 1));
    free(key);
}

static void search_folder(search *s, const char *path);

static void visit_entry(const char *name, void *context) {
    search *s = context;
    if (*name == '.') return;
    char *path = join_path(s->folder, name);
    dio_file_info entry = file_info(path);
    if (entry.kind == DIO_FILE_FOLDER && entry.is_link) {
        json_array_append_new(s->links, json_string_nocheck(path));
    } else if (entry.kind == DIO_FILE_FOLDER) {
        search_folder(s, path);
    } else if (names_a_model(name)) {
        s->found(path, s->context);
    } else {
        count_skipped(s, strrchr(name, '.') ? strrchr(name, '.') : "with no ending");
    }
    free(path);
}

static bool is_first_visit(search *s, const char *path) {
    dio_file_info folder = file_info(path);
    char *identity = text_printf("%llx:%llx", (unsigned long long)folder.volume, (unsigned long long)folder.number);
    bool is_first = !json_object_get(s->searched, identity);
    json_object_set_new(s->searched, identity, json_null());
    free(identity);
    return is_first;
}

static void search_folder(search *s, const char *path) {
    if (!is_first_visit(s, path)) {
        count_skipped(s, "linking to a folder already searched");
        return;
    }
    const char *outer = s->folder;
    s->folder = path;
    if (dio_list_folder(path, visit_entry, s)) s->found(path, s->context);
    s->folder = outer;
}

void search_for_models(const char *folder, void (*found)(const char *path, void *context), void *context,
                       json_t *skipped) {
    search s = {found, context, skipped, must(json_object()), must(json_array()), NULL};
    search_folder(&s, folder);
    for (size_t i = 0; i < json_array_size(s.links); i++)
        search_folder(&s, json_string_value(json_array_get(s.links, i)));
    json_decref(s.searched);
    json_decref(s.links);
}

char *describe_skipped(json_t *skipped) {
    char kinds[512] = "";
    long long total = 0;
    size_t kind_count = 0;
    const char *kind;
    json_t *count;
    json_object_foreach(skipped, kind, count) {
        size_t length = strlen(kinds);
        total += json_integer_value(count);
        if (kind_count++ >= MOST_KINDS_SHOWN) continue;
        snprintf(kinds + length, sizeof kinds - length, "%s%lld %.40s", length ? ", " : "",
                 (long long)json_integer_value(count), kind);
    }
    if (!total) return text_printf("%s", "");
    return text_printf(", %lld skipped (%s%s)", total, kinds, kind_count > MOST_KINDS_SHOWN ? ", and others" : "");
}
