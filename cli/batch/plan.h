// Which models a batch covers, and where each one's pictures go.
#pragma once

#include "render/overwrite.h"

typedef enum job_state {
    JOB_PENDING,
    JOB_SUSPECT, // a worker died while it had this job and others, so it is to be tried alone
    JOB_DONE_BEFORE,
    JOB_FINISHED, // by this run, well or not
} job_state;

// One model.
typedef struct job {
    char *model;      // as it was named, or found
    char *full_path;  // absolute
    const char *name; // the end of `full_path` that --out-dir mirrors
    char *output;     // as -o would name it
    job_state state;
    uint64_t fingerprint; // of the flags, and of the model's path, size and date before it is loaded
    provenance known;     // of the files under its names
    char *rival;          // another model that has those names, or NULL
} job;

typedef struct plan {
    job *jobs;
    size_t count, capacity;
    json_t *skipped; // how many files were passed over, by their ending
} plan;

// This shard's jobs, in an order that every shard agrees on. Call plan_free whether or not this succeeds.
bool plan_batch(const settings *given, plan *out);
void plan_free(plan *work);

// The first file that the job writes. The caller frees it.
char *job_first_file(const settings *given, const job *item);
