// An environment from a picture. The CPU filters it exactly, in less time than compiling the GPU's shaders takes.
#pragma once

#include <diorama/environment.h>

// Makes out's cubes and, if the options ask, its background, at its `texture_scale`. What was made is in *out even on
// failure.
dio_status dio_filter_image(dio_gpu gpu, dio_image panorama, const dio_environment_options *options, bool finds_sun,
                            dio_environment *out);
