// A batch's report: one line of JSON for each model, from which a later run learns what is done.
//
// Two fields serve that. "stamp" is the record's key, which is a hash of the picture's name, followed by a hash of the
// flags and of the size and date of each file that was read. "written" is a hash of the size and date of each file
// that was written.
#pragma once

#include "batch/plan.h"
#include "batch/record_file.h"

// The caller frees it.
char *report_path(const settings *given);

// Marks as done each new job whose files an earlier run made from the same model and flags, and are as that run left
// them. *out starts zeroed. Call record_file_close whether or not this succeeds.
bool report_open(const settings *given, plan *work, record_file *out);

// A job's line, made of its outcome. The caller releases it.
json_t *report_record(const job *item, json_t *outcome);

// Drops the lines that later ones have replaced, and those whose keys are in the set `abandoned` and are no job's. It
// drops none while another run is still appending.
bool report_tidy(record_file *report, const plan *work, json_t *abandoned);

hash_digits report_key(const job *item);

// Continues `hash` with the state of each file in a JSON array of path_to_json's strings.
uint64_t hash_listed_files(uint64_t hash, const json_t *paths);
