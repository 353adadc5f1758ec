// Automatic exposure. Exporters write lights in real units, such as a sun of 683 lux, which are hundreds of times as
// bright as white. The meter renders small pictures with and without the model's lights. Their difference is what those
// lights add, with shadows and materials, and without emission or the environment, which are left as they were given.
#pragma once

#include "studio/description.h"

enum { DIO_MOST_METERED_VIEWS = 8 };

// Starts zeroed.
typedef struct dio_meter {
    dio_readback lit[DIO_MOST_METERED_VIEWS], unlit[DIO_MOST_METERED_VIEWS];
    double scales[DIO_MOST_METERED_VIEWS]; // the exposure of each pair
    uint32_t view_count;
} dio_meter;

// Whether the shot leaves its exposure to the meter, and the model has lights to meter.
bool dio_needs_meter(const dio_subject_state *subject);

// Submits the pictures of one more view.
dio_status dio_meter_add_view(dio_meter *meter, dio_studio_state *studio, dio_subject_state *subject,
                              const dio_shot_view *view);

// The same for views from all over the shot's sequence, so that every frame and every process agrees.
dio_status dio_meter_add_sequence(dio_meter *meter, dio_studio_state *studio, dio_subject_state *subject);

// The last readback that it needs.
static inline dio_readback dio_meter_fence(const dio_meter *meter) {
    return meter->view_count ? meter->unlit[meter->view_count - 1] : (dio_readback){0};
}

// Once every picture has arrived, gives the exposure that suits the brightest view and releases the meter. Until then
// it leaves *out_exposure alone. It does not block.
dio_status dio_meter_poll(dio_meter *meter, bool *out_ready, double *out_exposure);

void dio_meter_release(dio_meter *meter);
