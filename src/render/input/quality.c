#include "base/error.h"
#include "base/options.h"

#include <diorama/quality.h>

typedef struct preset {
    uint32_t samples, traced_samples, shadow_size, occlusion_directions;
    dio_transparency transparency;
} preset;

// For each quality: on a GPU, and on a CPU. Five samples make a rotated grid, which smooths edges at every angle.
static const preset presets[][2] = {
    [DIO_QUALITY_DRAFT] = {{1, 1, 2048, 0, DIO_TRANSPARENCY_SURFACE}, {1, 1, 1024, 0, DIO_TRANSPARENCY_SURFACE}},
    [DIO_QUALITY_REAL_TIME] = {{1, 1, 2048, 0, DIO_TRANSPARENCY_INSTANCE}, {1, 1, 1024, 0, DIO_TRANSPARENCY_INSTANCE}},
    [DIO_QUALITY_STILL] = {{16, 1024, 2048, 512, DIO_TRANSPARENCY_PIXEL}, {5, 128, 2048, 128, DIO_TRANSPARENCY_PIXEL}},
};
static const float adaptation_seconds = 0.5F;

dio_status dio_scene_apply_quality(dio_scene *scene, dio_quality quality, dio_gpu gpu) {
    DIO_REQUIRE(scene);
    if ((unsigned)quality > DIO_QUALITY_STILL) return dio_fail(DIO_ARGUMENT, "quality", "is no value of its enum");
    dio_gpu_info device = dio_gpu_info_defaults();
    dio_scene whole = dio_scene_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &device));
    DIO_TRY(dio_read_options(&whole, scene, "scene"));
    bool is_cpu = device.adapter.type == DIO_ADAPTER_CPU, is_real_time = quality == DIO_QUALITY_REAL_TIME;
    const preset *chosen = &presets[quality][is_cpu];
    bool is_still = quality == DIO_QUALITY_STILL;
    // A G-buffer lights each pixel once, which pays on a GPU. In real time it also serves as the prepass.
    bool defers = is_real_time || (!is_still && !is_cpu);
    if (defers && whole.method == DIO_METHOD_FORWARD && device.has_compute) whole.method = DIO_METHOD_DEFERRED;
    whole.samples = whole.method == DIO_METHOD_TRACE ? chosen->traced_samples : chosen->samples;
    whole.msaa = false; // it shades once for each pixel, which leaves maps soft and highlights rough
    whole.temporal_antialiasing = is_real_time;
    whole.shadows = whole.ambient_occlusion = quality != DIO_QUALITY_DRAFT;
    whole.shadow_size = chosen->shadow_size;
    whole.indirect_light = quality == DIO_QUALITY_DRAFT ? DIO_INDIRECT_NONE : DIO_INDIRECT_RAYS;
    whole.occlusion_directions = chosen->occlusion_directions;
    whole.exposure_adaptation = is_real_time ? adaptation_seconds : 0;
    whole.transparency = chosen->transparency;
    whole.occlusion_culling = !is_still;
    whole.auto_optimize = !is_still;
    whole.lod_error = is_still ? 0 : 1;
    return dio_write_result(scene, &whole, "scene");
}
