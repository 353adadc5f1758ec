#include "render/view/adaptation.h"

#include "base/error.h"

// From a sunlit street to a dim room is about 12.
static const float stops_below_brightest = 14;

static float within_float(float stops) {
    return fminf(fmaxf(stops, -60), 60);
}

static void forget_readback(void *state) {
    dio_adaptation *adaptation = state;
    dio_readback_destroy(adaptation->readback);
    adaptation->readback = (dio_readback){0};
}

static dio_status take_reading(dio_adaptation *adaptation) {
    bool is_ready = false;
    if (adaptation->readback.id) DIO_TRY(dio_readback_poll(adaptation->readback, &is_ready));
    if (!is_ready) return DIO_OK;
    dio_rgba gain;
    DIO_TRY(dio_readback_get_colors(adaptation->readback, &gain, 1));
    forget_readback(adaptation);
    if (isfinite(gain.r)) adaptation->stops = within_float(adaptation->stops_of_readback + gain.r);
    adaptation->is_known = true;
    return DIO_OK;
}

dio_adaptation *dio_advance_adaptation(dio_view_history *history, const dio_scene *scene, float brightest,
                                       bool is_cut) {
    static const dio_state_kind kind = {sizeof(dio_adaptation), forget_readback, true};
    dio_adaptation *adaptation = dio_state_of(&history->states, &kind);
    if (adaptation && is_cut) {
        forget_readback(adaptation);
        adaptation->is_known = false;
    }
    if (!adaptation || take_reading(adaptation)) return NULL;
    float guess = brightest > 0 ? within_float(-log2f(brightest)) : 0;
    float least = within_float(log2f(scene->min_adapted_exposure));
    float most = fmaxf(fminf(guess + stops_below_brightest, log2f(scene->max_adapted_exposure)), least);
    if (!adaptation->is_known) adaptation->stops = fminf(fmaxf(guess, least), most);
    adaptation->least_stops = least, adaptation->most_stops = most;
    return adaptation;
}

dio_status dio_read_gain_back(dio_adaptation *adaptation, const dio_view_history *history, dio_texture gain) {
    uint32_t slot = history->timeline.current ^ 1;
    if (adaptation->readback.id || !history->timeline.writes[slot].has_run) return DIO_OK;
    adaptation->stops_of_readback = adaptation->stops_of_slots[slot];
    return dio_readback_from_texture(gain, NULL, &adaptation->readback);
}
