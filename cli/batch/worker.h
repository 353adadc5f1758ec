// The child that renders a batch. It may hang or crash.
//
// Each message that it receives has some "jobs" and the text of "views". Each that it sends is a JSON object, whose
// "event" is one of:
//     ready                the device and the environment are up
//     working, waiting     "job" has begun a step that counts against its time, or waits for its turn at the device
//     done                 "job" has ended, and "outcome" goes in the report
//     idle                 all its jobs have ended
//     dying                "error" is why the worker cannot go on
#pragma once

#include "batch/plan.h"

// In the supervisor: gives the worker every pending job, or `only_job` unless that is NULL.
void send_jobs(const settings *given, const plan *work, const job *only_job, dio_process worker);

// In the worker: does jobs until it is dismissed, and returns the exit status. Ends the process as soon as the
// supervisor is gone.
int run_worker(settings *given, dio_process supervisor);
