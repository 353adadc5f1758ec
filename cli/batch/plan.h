// Which models a batch covers, and where each one's pictures go.
#pragma once

#include "render/overwrite.h"

typedef enum job_state {
    JOB_PENDING,
    JOB_SUSPECT, // a worker died while it had this job and others, so it is to be tried alone
    JOB_DONE_BEFORE,
    JOB_REFUSED,  // it has a rival, and that is not yet in the report
    JOB_FINISHED, // by this run, well or not
} job_state;

// One model.
typedef struct job {
    char *model;      // as it was named, or found
    char *full_path;  // absolute
    const char *name; // the end of `full_path` that --out-dir mirrors
    char *output;     // as -o would name it
    job_state state;
    uint64_t fingerprint;    // of the flags, and of the model's path, size and date before it is loaded
    provenance known;        // of the files under its names
    uint32_t labelled_count; // as `output` has it, once the job has been rendered
    bool is_written;         // by this run
    char *rival;             // another model that has those names, or NULL
} job;

typedef struct plan {
    job *jobs;
    size_t count, capacity;
    size_t first_new; // the jobs from here on have not been looked up in the report, nor claimed
    bool is_complete; // no more will come
    json_t *skipped;  // how many files were passed over, by their ending

    json_t *full_paths; // a set of all that were named
    char *current_folder;
    char *base;               // ends with a slash
    size_t named_base_length; // what it was when the jobs before `first_new` were named
} plan;

// Call plan_free whether or not this succeeds.
bool plan_begin(plan *out);
void plan_free(plan *work);

// Adds this shard's jobs, in an order that every shard agrees on: all of them, or those whose paths have arrived on
// standard input. It waits for at least one path, or for the end.
bool plan_gather(const settings *given, plan *work);

// Whether a new path lies outside the folder that --out-dir has mirrored so far, so that all names must change.
bool plan_outgrew_its_base(const plan *work);

// Gives the new jobs their names, or all jobs if the plan outgrew its base. They are then all new.
bool plan_name_outputs(const settings *given, plan *work);

// Calls `visit` for every file that the job has written, as output_visit does.
bool job_visit_files(const settings *given, const job *item, bool (*visit)(const output_file *file, void *context),
                     void *context);

// The first file that the job writes. The caller frees it.
char *job_first_file(const settings *given, const job *item);
