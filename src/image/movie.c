// Animated WebP. Each frame is a still WebP that replaces the whole canvas, so transparent frames leave no trail.
#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/options.h"
#include "image/image.h"

#include <diorama/platform.h>

#include <math.h>
#include <webp/mux.h>

DIO_DEFINE_DEFAULTS(dio_movie_options, dio_movie, srgb, .quality = 92, .srgb = true);

// Browsers show a frame of 10 ms or less for 100 ms, a rule that they took over from GIF.
enum { SHORTEST_MILLISECONDS = 11 };

typedef struct frame {
    void *bytes;
    size_t size;
    int milliseconds;
} frame;

typedef struct movie_state {
    dio_image_encode_options encoding;
    uint16_t loop_count;
    uint32_t width, height;
    double milliseconds_owed; // what rounding has taken from the frames so far
    DIO_ARRAY(frame) frames;
} movie_state;

static const dio_kind movie_kind = {"movie"};

dio_status dio_movie_create(const dio_movie_options *options, dio_movie *out) {
    dio_movie_options settings = dio_movie_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    DIO_REQUIRE(out);
    if (settings.quality < 1 || settings.quality > 100) {
        return dio_fail(DIO_ARGUMENT, "options.quality", "is %u, outside 1 to 100", settings.quality);
    }
    movie_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    state->loop_count = settings.loop_count;
    state->encoding = dio_image_encode_defaults();
    state->encoding.format = DIO_IMAGE_FORMAT_WEBP;
    state->encoding.quality = settings.quality;
    state->encoding.lossless = settings.lossless;
    state->encoding.srgb = settings.srgb;
    dio_status status = dio_handle_create(&movie_kind, state, &out->id);
    if (status) dio_free(state);
    return status;
}

// Short frames in a row become one, which shows the first of them.
static dio_status append_frame(movie_state *state, const dio_pixels *pixels, int milliseconds) {
    const size_t count = state->frames.count;
    if (count && state->frames.items[count - 1].milliseconds < SHORTEST_MILLISECONDS &&
        milliseconds < SHORTEST_MILLISECONDS) {
        state->frames.items[count - 1].milliseconds += milliseconds;
        return DIO_OK;
    }
    frame added = {.milliseconds = milliseconds};
    DIO_TRY(dio_array_reserve(&state->frames, state->frames.count + 1));
    DIO_TRY(dio_pixels_encode(pixels, &state->encoding, &added.bytes, &added.size));
    state->frames.items[state->frames.count++] = added;
    return DIO_OK;
}

dio_status dio_movie_add_frame(dio_movie movie, const dio_pixels *pixels, double seconds) {
    movie_state *state = dio_handle_get(&movie_kind, movie.id, "movie");
    if (!state) return DIO_HANDLE;
    DIO_TRY(dio_check_pixels(pixels));
    if (!(seconds >= 0.001 && seconds <= 16000)) {
        return dio_fail(DIO_ARGUMENT, "seconds", "is %g, outside 0.001 to 16000", seconds);
    }
    if (state->frames.count && (pixels->width != state->width || pixels->height != state->height)) {
        return dio_fail(DIO_ARGUMENT, "pixels", "the frame is %u x %u, and the first was %u x %u", pixels->width,
                        pixels->height, state->width, state->height);
    }
    double wanted = seconds * 1000 + state->milliseconds_owed;
    int milliseconds = (int)lround(wanted);
    DIO_TRY(append_frame(state, pixels, milliseconds));
    state->milliseconds_owed = wanted - milliseconds;
    state->width = pixels->width;
    state->height = pixels->height;
    return DIO_OK;
}

static bool is_too_short(const movie_state *state, size_t index) {
    return index < state->frames.count && state->frames.items[index].milliseconds < SHORTEST_MILLISECONDS;
}

// A frame that is still too short is left out. Its time goes to the frame before it or, at the start, the one after.
static int shown_milliseconds(const movie_state *state, size_t index) {
    const frame *frames = state->frames.items;
    if (state->frames.count == 1) return DIO_MAX(frames[0].milliseconds, SHORTEST_MILLISECONDS);
    if (is_too_short(state, index)) return 0;
    int milliseconds = frames[index].milliseconds;
    if (index == 1 && is_too_short(state, 0)) milliseconds += frames[0].milliseconds;
    return milliseconds + (is_too_short(state, index + 1) ? frames[index + 1].milliseconds : 0);
}

static WebPMuxError assemble(const movie_state *state, WebPData *out) {
    WebPMux *mux = WebPMuxNew();
    if (!mux) return WEBP_MUX_MEMORY_ERROR;
    WebPMuxError result = WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){.loop_count = state->loop_count});
    for (size_t i = 0; i < state->frames.count && result == WEBP_MUX_OK; i++) {
        const frame *next = &state->frames.items[i];
        WebPMuxFrameInfo info = {.bitstream = {next->bytes, next->size},
                                 .duration = shown_milliseconds(state, i),
                                 .id = WEBP_CHUNK_ANMF,
                                 .dispose_method = WEBP_MUX_DISPOSE_BACKGROUND, // for readers that blend regardless
                                 .blend_method = WEBP_MUX_NO_BLEND};
        if (info.duration) result = WebPMuxPushFrame(mux, &info, 0);
    }
    if (result == WEBP_MUX_OK) result = WebPMuxAssemble(mux, out);
    WebPMuxDelete(mux);
    return result;
}

dio_status dio_movie_encode(dio_movie movie, void **out_bytes, size_t *out_size) {
    const movie_state *state = dio_handle_get(&movie_kind, movie.id, "movie");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    if (state->frames.count == 0) return dio_fail_with_fix(DIO_STATE, "movie", "Add a frame first.", "has no frames");
    uint64_t total = 0;
    for (size_t i = 0; i < state->frames.count; i++) total += state->frames.items[i].size + 64; // with its headers
    if (total > UINT32_MAX) return dio_fail(DIO_LIMIT, "movie", "the frames exceed the 4 GiB that a WebP can hold");

    WebPData file = {0};
    WebPMuxError result = assemble(state, &file);
    if (result != WEBP_MUX_OK) {
        return dio_fail(DIO_OUT_OF_MEMORY, "movie", "cannot assemble the frames (libwebp's error %d)", (int)result);
    }
    size_t size = file.size;
    void *copy = dio_duplicate(file.bytes, size, 1);
    WebPDataClear(&file);
    if (!copy) return DIO_OUT_OF_MEMORY;
    *out_bytes = copy;
    *out_size = size;
    return DIO_OK;
}

dio_status dio_movie_save(dio_movie movie, const char *path) {
    DIO_REQUIRE(path);
    void *bytes = NULL;
    size_t size = 0;
    DIO_TRY(dio_movie_encode(movie, &bytes, &size));
    dio_status status = dio_write_file(path, bytes, size);
    dio_free(bytes);
    return status;
}

void dio_movie_destroy(dio_movie movie) {
    movie_state *state = dio_handle_destroy(&movie_kind, movie.id);
    if (!state) return;
    for (size_t i = 0; i < state->frames.count; i++) dio_free(state->frames.items[i].bytes);
    dio_free(state->frames.items);
    dio_free(state);
}
