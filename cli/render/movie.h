// A sequence in one file: an animated WebP, or an MP4, which the program ffmpeg encodes.
#pragma once

#include "options/settings.h"
#include "render/signature.h"

#include <diorama/platform.h>

// Starts zeroed, but for its format.
typedef struct movie {
    file_format format;
    dio_movie webp;
    dio_tool ffmpeg;
} movie;

// Every frame has the first one's size, and is shown for the same `seconds`.
bool movie_add_frame(movie *self, const settings *given, layer_kind layer, dio_image image, double seconds);

// The signed file. It needs a frame.
bool movie_encode(movie *self, encoded_file *out);

void movie_release(movie *self);
