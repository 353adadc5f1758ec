// Rendering one job of a batch, on a device that several threads share.
#pragma once

#include "batch/plan.h"

typedef struct batch_renderer batch_renderer;

// Jobs may begin at once, and load their models. They wait to render until the creating thread has opened the device
// and released them.
bool batch_renderer_create(const settings *given, batch_renderer **out);
bool batch_renderer_open(batch_renderer *renderer);
void batch_renderer_release_jobs(batch_renderer *renderer);
void batch_renderer_destroy(batch_renderer *renderer);
bool batch_renderer_is_on_lavapipe(const batch_renderer *renderer);

// Hears when a job starts a step that counts against --timeout, or starts to wait for the device.
typedef void (*progress_fn)(bool is_working, void *context);

// Returns the outcome for the report, which the caller releases, or NULL if the device is lost.
json_t *render_job(batch_renderer *renderer, const job *item, progress_fn progress, void *context);
