#include "batch/plan.h"

#include "failure.h"
#include "paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct planner {
    plan *work;
    char *current_folder;
    char *base; // ends with a slash
} planner;

// ---- Paths ----

// Absolute, with no "." or "..", and with `ending` in place of any last slash. Links are not resolved: a mirror shows
// folders as the user knows them.
static char *absolute_path(const planner *p, const char *path, const char *ending) {
    char *joined = text_printf("%s/%s", *path == '/' ? "" : p->current_folder, path);
    size_t length = 0;
    for (const char *part = joined; *part;) {
        part += strspn(part, "/");
        size_t part_length = strcspn(part, "/");
        if (part_length == 2 && strncmp(part, "..", 2) == 0) {
            while (length && joined[length - 1] != '/') length--;
            if (length) length--;
        } else if (part_length > 1 || (part_length == 1 && *part != '.')) {
            joined[length++] = '/';
            memmove(joined + length, part, part_length);
            length += part_length;
        }
        part += part_length;
    }
    char *result = text_printf("%.*s%s", (int)length, joined, ending);
    free(joined);
    return result;
}

static char *join(const char *folder, const char *name) {
    return text_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

bool make_folders_for(const char *path) {
    char *folder = must(strdup(path));
    bool made = true;
    for (char *slash = strchr(folder + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat about;
        made = stat(folder, &about) == 0 || mkdir(folder, 0777) == 0 || errno == EEXIST ||
               fail("%s: cannot make the folder: %s", folder, strerror(errno));
        *slash = '/';
    }
    free(folder);
    return made;
}

// ---- Gathering ----

static void add_model(planner *p, const char *path) {
    plan *work = p->work;
    if (work->count == work->capacity) {
        work->capacity = 2 * work->capacity + 64;
        work->jobs = must(realloc(work->jobs, work->capacity * sizeof *work->jobs));
    }
    work->jobs[work->count++] = (job){.model = must(strdup(path)), .full_path = absolute_path(p, path, "")};
}

static bool names_a_model(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && (strcasecmp(ending, ".glb") == 0 || strcasecmp(ending, ".gltf") == 0);
}

// Leaves out hidden entries, such as the "._" twins that macOS makes, and follows no link to a folder. A folder that
// cannot be listed becomes a job, so that its failure is on record.
static void add_folder(planner *p, const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, NULL);
    if (count < 0) {
        add_model(p, path);
        return;
    }
    for (int i = 0; i < count; i++) {
        char *child = join(path, entries[i]->d_name);
        struct stat about;
        bool hidden = entries[i]->d_name[0] == '.';
        if (!hidden && lstat(child, &about) == 0 && S_ISDIR(about.st_mode)) {
            add_folder(p, child);
        } else if (!hidden && names_a_model(child)) {
            add_model(p, child);
        }
        free(child);
        free(entries[i]);
    }
    free(entries);
}

// Shortens the base to the deepest folder that also holds `full_path`, which it takes over.
static void widen_base(planner *p, char *full_path) {
    if (!p->base) p->base = must(strdup(full_path));
    size_t shared = 0;
    for (size_t i = 0; p->base[i] && p->base[i] == full_path[i]; i++) {
        if (p->base[i] == '/') shared = i + 1;
    }
    p->base[shared] = '\0';
    free(full_path);
}

static void add_input(planner *p, const char *path) {
    struct stat about;
    bool is_folder = stat(path, &about) == 0 && S_ISDIR(about.st_mode);
    widen_base(p, absolute_path(p, path, is_folder ? "/" : ""));
    if (is_folder) {
        add_folder(p, path);
    } else {
        add_model(p, path);
    }
}

// One path on each line, or between NULs as `find -print0` writes them.
static bool add_standard_input(planner *p) {
    char *text = NULL, chunk[4096];
    size_t size = 0;
    FILE *memory = must(open_memstream(&text, &size));
    for (size_t got; !feof(stdin) && !ferror(stdin);) {
        got = fread(chunk, 1, sizeof chunk, stdin);
        fwrite(chunk, 1, got, memory);
    }
    fclose(memory);
    bool is_utf16 = strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0;
    const char *separators = strlen(text) < size ? "" : "\r\n";
    for (size_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; at < size && !is_utf16;) {
        size_t length = strcspn(text + at, separators);
        text[at + length] = '\0';
        if (text[at + strspn(text + at, " \t")]) add_input(p, text + at);
        at += length + 1;
    }
    free(text);
    if (is_utf16) return fail("standard input is UTF-16: save the list of paths as UTF-8");
    return !ferror(stdin) || fail("cannot read standard input: %s", strerror(errno));
}

static bool gather(const settings *given, planner *p) {
    bool read = given->input_count || add_standard_input(p);
    for (size_t i = 0; read && i < given->input_count; i++) {
        if (strcmp(given->inputs[i], "-") == 0) {
            read = add_standard_input(p);
        } else {
            add_input(p, given->inputs[i]);
        }
    }
    return read && (p->work->count || fail("found no .glb or .gltf file"));
}

// ---- Sharing out ----

static int by_full_path(const void *a, const void *b) {
    return strcmp(((const job *)a)->full_path, ((const job *)b)->full_path);
}

static void free_job(job *item) {
    free(item->model);
    free(item->full_path);
    free(item->output);
}

// Also drops a model that was named twice.
static void keep_shard(plan *work, shard part) {
    qsort(work->jobs, work->count, sizeof *work->jobs, by_full_path);
    size_t kept = 0, distinct = 0;
    for (size_t i = 0; i < work->count; i++) {
        bool repeated = i + 1 < work->count && by_full_path(&work->jobs[i], &work->jobs[i + 1]) == 0;
        if (!repeated && distinct++ % part.count == part.index) {
            work->jobs[kept++] = work->jobs[i];
        } else {
            free_job(&work->jobs[i]);
        }
    }
    work->count = kept;
}

// The model's whole name is kept, ending and all, so that no two models can share a picture.
static bool name_outputs(const settings *given, const planner *p) {
    uint64_t fingerprint = picture_fingerprint(given);
    for (job *item = p->work->jobs; item < p->work->jobs + p->work->count; item++) {
        size_t base_length = strlen(p->base);
        if (strncmp(item->full_path, p->base, base_length) != 0) {
            return fail("%s is not a file inside %s", item->model, p->base);
        }
        item->name = item->full_path + base_length;
        char *mirrored = join(given->out_dir, item->name);
        item->output = text_printf("%s.%s", mirrored, given->format);
        free(mirrored);
        item->stamp = hash_file_state(hash_text(fingerprint, item->full_path), item->model);
    }
    return true;
}

bool plan_batch(const settings *given, plan *out) {
    *out = (plan){0};
    planner p = {.work = out, .current_folder = realpath(".", NULL)};
    if (!p.current_folder) return fail("cannot tell the current folder: %s", strerror(errno));
    bool planned = gather(given, &p);
    if (planned && given->base) {
        free(p.base);
        p.base = absolute_path(&p, given->base, "/");
    }
    if (planned) keep_shard(out, given->shard);
    planned = planned && name_outputs(given, &p);
    free(p.base);
    free(p.current_folder);
    return planned;
}

void plan_free(plan *work) {
    for (size_t i = 0; i < work->count; i++) free_job(&work->jobs[i]);
    free(work->jobs);
}
