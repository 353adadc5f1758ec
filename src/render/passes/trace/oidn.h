// Denoising a finished film with Intel's Open Image Denoise, on the CPU. The library is looked for at run time.
#pragma once

#include "render/passes/trace/film.h"

// Fills the film's first `filtered` buffer with sums like its own, and waits for the GPU to do so. All of its samples
// have been submitted. It does nothing, and *out_is_done is false, where the library is absent.
dio_status dio_denoise_with_oidn(const dio_film *film, bool *out_is_done);
