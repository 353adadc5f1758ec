// The window's state, and what can be done to it. A function that fails leaves it usable.
#pragma once

#include "device.h"
#include "model_file.h"
#include "view/overlay.h"

#include <diorama/viewer.h>

typedef struct viewer {
    const settings *given;
    device device;
    dio_viewer handle;
    model_file file; // its path is NULL until a model is open
    dio_shot shot;   // the keys change it
    dio_viewer_state state;
    dio_subject_info subject;
    bool keys_hidden, closing;

    uint64_t loaded_stamp, seen_stamp; // of the files behind the picture
    char notice[OVERLAY_LINE_SIZE];
    double notice_until;
    bool notice_is_error;
} viewer;

// Shows a line for a few seconds.
void viewer_notify(viewer *v, const char *format, ...) PRINTF_LIKE(2, 3);
// Shows and prints the latest failure.
void viewer_complain(viewer *v);

// Shows the model as `shot` now says, and brings `state` and `subject` up to date.
bool viewer_apply(viewer *v);

// Opens a model, or an environment if the file is a picture.
bool viewer_open(viewer *v, const char *path);

// Loads again what has changed on disk and has stayed the same since the call before.
bool viewer_reload_if_changed(viewer *v);
