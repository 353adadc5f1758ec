// The process that renders a batch: the program itself, started again with the same flags. It may hang or crash.
//
// It receives one message, with its "jobs" and the text of "views". Each message that it sends is a JSON object, whose
// "event" is one of:
//     ready                the device and the environment are up
//     working, waiting     "job" has begun a step that counts against its time, or waits for its turn at the device
//     done                 "job" has ended, and "outcome" goes in the report
//     dying                "error" is why the worker cannot go on
#pragma once

#include "batch/plan.h"

// In the supervisor: starts a worker on every pending job, or on `only_job` unless that is NULL.
bool start_worker(const settings *given, const plan *work, const job *only_job, dio_process *out);

// In the worker: does its jobs, and returns the exit status. Ends the process as soon as the supervisor is gone.
int run_worker(settings *given, dio_process supervisor);
