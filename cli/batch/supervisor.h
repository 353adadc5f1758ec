// Keeps a worker process going until every job has an outcome, whatever a model does to it.
#pragma once

#include "batch/plan.h"

// `outcome` has "status", and "error" unless that is "ok". Returning false stops the batch.
typedef bool (*outcome_fn)(job *item, json_t *outcome, void *context);

// Fails only if the batch cannot go on, as when there is no device. *worker starts null, and is kept for the next
// call; dismiss it after the last.
bool supervise(const settings *given, plan *work, dio_process *worker, outcome_fn record, void *context);

// The outcome of a job that no worker finished. The caller releases it.
json_t *failed_outcome(const char *status, const char *error);
