// What every step of a load shares: errors that stick, forgiving them, and counted memory.
#include "formats/gltf/loader.h"

#include <stdarg.h>
#include <stdio.h>

enum { DEEPEST_PROPERTY = 10 }; // no property that the loader reads lies further down

// ---- Paths ----

typedef struct path_step {
    const json_t *value;
    const char *key; // NULL for an array's item
    size_t index;
} path_step;

// Fills `steps` from `depth` on with the way down to `wanted`, and returns their number, or 0.
static size_t search(const json_t *wanted, path_step *steps, size_t depth) {
    json_t *here = (json_t *)steps[depth - 1].value;
    if (here == wanted) return depth;
    if (depth > DEEPEST_PROPERTY) return 0;
    size_t found = 0;
    for (size_t i = 0; !found && i < json_array_size(here); i++) {
        steps[depth] = (path_step){json_array_get(here, i), NULL, i};
        found = search(wanted, steps, depth + 1);
    }
    for (void *member = json_object_iter(here); !found && member; member = json_object_iter_next(here, member)) {
        steps[depth] = (path_step){json_object_iter_value(member), json_object_iter_key(member), 0};
        found = search(wanted, steps, depth + 1);
    }
    return found;
}

static dio_path_text extend(const dio_path_text *path, const char *key) {
    return dio_format_path("%s%s%s", path->text, *path->text && *key != '[' ? "." : "", key);
}

// Searching the document spares every reader from carrying a path that is seldom wanted.
static dio_path_text locate(const gltf_loader *loader, const json_t *at, const char *key) {
    path_step steps[DEEPEST_PROPERTY + 1] = {{.value = loader->root}};
    size_t depth = at ? search(at, steps, 1) : 0;
    dio_path_text path = {""};
    for (size_t i = 1; i < depth; i++) {
        path = extend(&path, steps[i].key ? steps[i].key : DIO_PATH("[%zu]", steps[i].index));
    }
    return key && *key ? extend(&path, key) : path;
}

// ---- Errors and warnings ----

bool dio_gltf_check(gltf_loader *loader, dio_status status) {
    if (status && !loader->status) {
        loader->status = status;
        loader->flaw = (gltf_flaw){0};
        dio_save_error(&loader->flaw.error);
    }
    return !loader->status;
}

bool dio_gltf_check_at(gltf_loader *loader, dio_status status, const json_t *at, const char *key) {
    if (!status || loader->status) return !loader->status;
    dio_gltf_check(loader, status);
    loader->flaw.at = at;
    loader->flaw.error.path = dio_format_path("%s", key ? key : "");
    return false;
}

static dio_status take(gltf_loader *loader, const char *path) {
    dio_status status = loader->status;
    loader->status = DIO_OK;
    return dio_fail_with_fix(status, path, loader->flaw.error.fix, "%s", loader->flaw.error.message);
}

dio_status dio_gltf_take_failure(gltf_loader *loader) {
    return loader->status ? take(loader, locate(loader, loader->flaw.at, loader->flaw.error.path.text).text) : DIO_OK;
}

dio_status dio_gltf_take_cause(gltf_loader *loader) {
    return loader->status ? take(loader, "") : DIO_OK;
}

void dio_gltf_warn(gltf_loader *loader, const json_t *at, const char *key, const char *format, ...) {
    if (loader->status) return;
    char text[sizeof loader->flaw.error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!dio_builder_lists_warnings(loader->builder)) at = NULL;
    dio_gltf_check(loader, dio_builder_warn(loader->builder, locate(loader, at, key).text, "%s", text));
}

// ---- Forgiving ----

// Clears the failure if the attempt met one that lies in the file.
static bool clear_flaw(gltf_attempt attempt) {
    dio_status status = attempt.loader ? attempt.loader->status : DIO_OK;
    if (!status || status == DIO_LIMIT || status == DIO_OUT_OF_MEMORY) return false;
    attempt.loader->status = DIO_OK;
    return true;
}

static void warn_of(gltf_loader *loader, const gltf_flaw *flaw, const char *consequence) {
    dio_gltf_warn(loader, flaw->at, flaw->error.path.text, "%s; %s", flaw->error.message, consequence);
}

bool dio_gltf_forgive(gltf_attempt attempt, const char *consequence) {
    if (!clear_flaw(attempt)) return false;
    warn_of(attempt.loader, &attempt.loader->flaw, consequence);
    return true;
}

gltf_flaw *dio_gltf_set_aside(gltf_attempt attempt) {
    if (!clear_flaw(attempt)) return NULL;
    gltf_loader *loader = attempt.loader;
    gltf_flaw *flaw = dio_gltf_borrow(loader, 1, sizeof *flaw);
    if (!flaw) return NULL;
    *flaw = (gltf_flaw){.at = loader->flaw.at, .error = loader->flaw.error};
    *(loader->last_set_aside ? &loader->last_set_aside->next : &loader->first_set_aside) = flaw;
    return loader->last_set_aside = flaw;
}

bool dio_gltf_raise(gltf_loader *loader, gltf_flaw *flaw) {
    if (!flaw || loader->status) return !loader->status;
    flaw->was_raised = true;
    loader->flaw = *flaw;
    loader->status = flaw->error.status;
    return false;
}

// The accessors of one broken view, which follow each other as a rule, all have its flaw.
void dio_gltf_warn_of_unused_flaws(gltf_loader *loader) {
    const gltf_flaw *previous = NULL;
    for (const gltf_flaw *flaw = loader->first_set_aside; flaw; flaw = flaw->next) {
        if (flaw->was_raised || (previous && previous->at == flaw->at)) continue;
        warn_of(loader, flaw, "nothing that is shown uses it");
        previous = flaw;
    }
}

// ---- Memory ----

bool dio_gltf_afford(gltf_loader *loader, const json_t *at, double bytes) {
    return !loader->status && dio_gltf_check_at(loader, dio_builder_spend(loader->builder, bytes), at, NULL);
}

bool dio_gltf_within(gltf_loader *loader, const json_t *at, double amount, const char *unit, uint64_t limit,
                     const char *option) {
    return !loader->status &&
           dio_gltf_check_at(loader, dio_check_model_limit(amount, unit, (double)limit, option), at, NULL);
}

void *dio_gltf_take(gltf_loader *loader, dio_arena *arena, size_t count, size_t item_size) {
    if (loader->status) return NULL;
    void *memory = dio_arena_allocate(arena, count, item_size);
    if (!memory) dio_gltf_check(loader, DIO_OUT_OF_MEMORY);
    return memory;
}

void *dio_gltf_keep(gltf_loader *loader, size_t count, size_t item_size) {
    dio_gltf_afford(loader, NULL, (double)count * (double)item_size);
    return dio_gltf_take(loader, &loader->builder->model->arena, count, item_size);
}

void *dio_gltf_borrow(gltf_loader *loader, size_t count, size_t item_size) {
    dio_gltf_afford(loader, NULL, (double)count * (double)item_size);
    return dio_gltf_take(loader, &loader->builder->scratch, count, item_size);
}
