// What a program requires of a device: dio_gpu_options.required.
#pragma once

#include <diorama/gpu.h>

// A whole copy of the caller's struct, or one that requires nothing.
dio_status dio_read_requirements(const dio_gpu_options *options, dio_gpu_info *out);

bool dio_meets_requirements(const dio_gpu_info *info, const dio_gpu_info *required);
// The same, but fails with the first field that falls short.
dio_status dio_check_requirements(const dio_gpu_info *info, const dio_gpu_info *required);
