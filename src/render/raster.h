// The order of the passes of the forward and deferred methods.
#pragma once

#include "render/job.h"

// Encodes a prepared job, down to the caller's target.
dio_status dio_render_raster(dio_job *job);
