// A claim has these fields:
//     name      a hash of the job's name
//     model     the model's absolute path
//     relative  the same from --out-dir, which stays true when both move together
//     state     a hash of the model's size and date
//     files     from --out-dir, the first file of each format or sequence that it was rendered to
#include "batch/claims.h"

#include "batch/path_text.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

static bool has_a_file(const settings *given, const json_t *claim) {
    const json_t *files = json_object_get(claim, "files");
    bool found = false;
    for (size_t i = 0; !found && i < json_array_size(files); i++) {
        char *name = path_from_json(json_array_get(files, i)), *path = join_path(given->out_dir, name);
        found = file_info(path).kind != DIO_FILE_NONE;
        free(path);
        free(name);
    }
    return found;
}

// While another run is at work, a claim without a picture may be one that it has yet to render.
static bool drop_unused_claims(const settings *given, record_file *claims) {
    if (!dio_journal_is_alone(claims->journal)) return true;
    const char *key;
    json_t *line;
    void *next;
    json_object_foreach_safe(claims->lines, next, key, line) {
        json_t *claim = record_file_get(claims, key);
        if (!has_a_file(given, claim)) json_object_del(claims->lines, key);
        json_decref(claim);
    }
    return record_file_compact(claims);
}

static json_t *claim_of(const job *item, const char *key, const char *resolved_out_dir) {
    char *relative = relative_path(resolved_out_dir, item->full_path);
    json_t *claim =
        must(json_pack("{ss so so ss s[]}", "name", key, "model", path_to_json(item->full_path), "relative",
                       path_to_json(relative), "state", digits_of(hash_file_state(0, item->model)).text, "files"));
    free(relative);
    return claim;
}

static bool agree_on(const char *field, const json_t *a, const json_t *b) {
    return json_equal(json_object_get(a, field), json_object_get(b, field));
}

// The model may have been named by another path, or moved, since it made the old claim.
static bool is_same_model(const job *item, const json_t *claim, const json_t *old, const char *old_path) {
    if (agree_on("model", claim, old) || agree_on("relative", claim, old)) return true;
    if (file_info(old_path).kind == DIO_FILE_NONE) return agree_on("state", claim, old);
    return !is_another_file(old_path, item->model);
}

static void list_files(const settings *given, const job *item, const json_t *old, json_t *claim) {
    json_t *files = json_object_get(claim, "files");
    char *path = job_first_file(given, item), *folder = join_path(given->out_dir, "");
    json_t *first = path_to_json(path + strlen(folder));
    bool is_listed = false;
    json_array_extend(files, json_object_get(old, "files"));
    for (size_t i = 0; i < json_array_size(files); i++) is_listed |= json_equal(json_array_get(files, i), first) != 0;
    if (!is_listed) json_array_append(files, first);
    json_decref(first);
    free(folder);
    free(path);
}

static bool claim_name(const settings *given, const char *resolved_out_dir, record_file *claims, job *item) {
    const hash_digits key = digits_of(hash_text(0, item->name));
    json_t *old = record_file_get(claims, key.text), *claim = claim_of(item, key.text, resolved_out_dir);
    char *old_path = path_from_json(json_object_get(old, "model"));
    if (old) { // it knows better than a report does
        free(item->rival);
        item->rival = is_same_model(item, claim, old, old_path) ? NULL : text_printf("%s", old_path);
    }
    list_files(given, item, old, claim);
    bool claimed = item->rival || json_equal(claim, old) || record_file_append(claims, claim, true);
    free(old_path);
    json_decref(claim);
    json_decref(old);
    return claimed;
}

bool claim_names(const settings *given, plan *work, record_file *out) {
    if (!out->path)
        *out = (record_file){.path = join_path(given->out_dir, ".claims"), .first_field = "name", .key_field = "name"};
    char *resolved_out_dir = NULL;
    bool going = ok(dio_resolve_path(given->out_dir, &resolved_out_dir)) && record_file_lock(out) &&
                 (work->first_new || drop_unused_claims(given, out));
    for (size_t i = work->first_new; going && i < work->count; i++)
        going = claim_name(given, resolved_out_dir, out, &work->jobs[i]);
    record_file_unlock(out);
    dio_free(resolved_out_dir);
    return going;
}
