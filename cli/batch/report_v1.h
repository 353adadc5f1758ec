// Resuming from reports of version 1. Their records have no "written", and their pictures are not signed.
#pragma once

#include "batch/plan.h"

bool is_v1_success(const json_t *record);

// Such records from every report*.jsonl in a folder but `except`, by key. The caller releases the object.
json_t *read_v1_reports(const char *folder, const char *except);

// Tells the job whose the files under its names are. With `may_skip`, it is done if its files are whole, and neither
// the flags nor its inputs have changed. `record` may be NULL.
void resume_v1(const settings *given, const json_t *record, bool may_skip, job *item);
