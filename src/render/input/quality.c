#include "base/error.h"
#include "base/options.h"

#include <diorama/quality.h>

typedef struct preset {
    uint32_t samples, traced_samples, shadow_size, occlusion_directions;
    dio_transparency transparency;
    bool shadows, ambient_occlusion, temporal_antialiasing, occlusion_culling;
} preset;

// For each quality: on a GPU, and on a CPU. Five samples make a rotated grid, which smooths edges at every angle.
static const preset presets[][2] = {
    [DIO_QUALITY_DRAFT] = {{1, 1, 2048, 0, DIO_TRANSPARENCY_SURFACE, false, false, false, false},
                           {1, 1, 1024, 0, DIO_TRANSPARENCY_SURFACE, false, false, false, false}},
    [DIO_QUALITY_REAL_TIME] = {{1, 1, 2048, 0, DIO_TRANSPARENCY_INSTANCE, true, true, true, true},
                               {1, 1, 1024, 0, DIO_TRANSPARENCY_INSTANCE, true, false, true, false}},
    [DIO_QUALITY_STILL] = {{16, 1024, 2048, 128, DIO_TRANSPARENCY_PIXEL, true, true, false, false},
                           {5, 128, 2048, 128, DIO_TRANSPARENCY_PIXEL, true, true, false, false}},
};

dio_status dio_scene_apply_quality(dio_scene *scene, dio_quality quality, dio_gpu gpu) {
    DIO_REQUIRE(scene);
    if ((unsigned)quality > DIO_QUALITY_STILL) return dio_fail(DIO_ARGUMENT, "quality", "is no value of its enum");
    dio_gpu_info device = dio_gpu_info_defaults();
    dio_scene whole = dio_scene_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &device));
    DIO_TRY(dio_read_options(&whole, scene, "scene"));
    const preset *chosen = &presets[quality][device.adapter.type == DIO_ADAPTER_CPU];
    whole.samples = whole.method == DIO_METHOD_TRACE ? chosen->traced_samples : chosen->samples;
    whole.msaa = false; // it shades once for each pixel, which leaves maps soft and highlights rough
    whole.temporal_antialiasing = chosen->temporal_antialiasing;
    whole.shadows = chosen->shadows;
    whole.shadow_size = chosen->shadow_size;
    whole.ambient_occlusion = chosen->ambient_occlusion;
    whole.occlusion_directions = chosen->occlusion_directions;
    whole.transparency = chosen->transparency;
    whole.occlusion_culling = chosen->occlusion_culling;
    return dio_write_result(scene, &whole, "scene");
}
