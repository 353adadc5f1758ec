// Two runs into one folder can give two models the same name, as with cars/model.glb and boats/model.glb. So a run
// first claims its names, in a file that every run into that folder shares, whichever report it writes.
#pragma once

#include "batch/plan.h"
#include "batch/record_file.h"

// Claims each new job's name, or sets its `rival`. The claims hold while *out is open, and then while the pictures
// exist. *out starts zeroed. Call record_file_close whether or not this succeeds.
bool claim_names(const settings *given, plan *work, record_file *out);
