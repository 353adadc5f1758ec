// Quality presets, which choose a scene's settings for the adapter at hand. Layer: render.
#ifndef DIORAMA_QUALITY_H
#define DIORAMA_QUALITY_H

#include <diorama/renderer.h>

typedef enum dio_quality {
    DIO_QUALITY_DRAFT,     // as fast as possible: one sample, with no shadows or indirect light
    DIO_QUALITY_REAL_TIME, // for frame after frame: shadows, indirect light, temporal anti-aliasing, adapting exposure
    DIO_QUALITY_STILL,     // the best single picture: many samples and rays, and transparency by pixel
} dio_quality;

// Sets the fields that trade time for quality: `samples`, `msaa`, `temporal_antialiasing`, `shadows`, `shadow_size`,
// `indirect_light`, `ambient_occlusion`, `occlusion_directions`, `exposure_adaptation`, `transparency`,
// `occlusion_culling`, `auto_optimize` and `lod_error`. Set `method` first, since it decides the number of samples.
// FORWARD becomes DEFERRED where that is faster. Change any of the fields afterwards. An adapter that is a CPU gets
// lighter settings.
DIO_API dio_status dio_scene_apply_quality(dio_scene *scene, dio_quality quality, dio_gpu gpu);

#endif
