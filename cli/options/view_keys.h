// The keys that a view may have: the command's own, those of NeRF, Instant NGP and nerfstudio, and those that describe
// a camera which cannot be drawn.
#pragma once

#include "text.h"

// Copies the keys of `object` that are read into `out`, in lower case and under the command's own names. Adds the
// unknown ones to `unknown`. Fails at a key that would change the camera but cannot be honoured.
bool normalize_view_keys(json_t *object, json_t *out, json_t *unknown);

// Gives a frame the keys that its file states once for all frames, unless the frame has its own.
void inherit_view_keys(json_t *frame, json_t *shared);

// Fails if a view, with what it has inherited, states its pose or its lens only in a form that is not read.
bool check_other_forms(json_t *keys);
