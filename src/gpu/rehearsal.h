// Where pipelines come from: built at once, or during a rehearsal off this thread.
#pragma once

#include "gpu/invocation.h"

// Builds a pipeline with the wiring's layouts, and has the program keep it under `key`. With `may_postpone`, which
// needs an open rehearsal, *out is NULL until it has been built.
dio_status dio_create_pipeline(gpu_invocation *invocation, gpu_pipeline_desc *desc, uint64_t key, bool may_postpone,
                               gpu_object **out);
