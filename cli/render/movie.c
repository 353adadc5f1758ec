#include "render/movie.h"

#include "failure.h"
#include "render/layers.h"

enum { USUAL_QUALITY = 92 };

// ---- MP4 ----

// Players expect 4:2:0, and guess the colours unless they are stated. The codec is ffmpeg's choice: H.264 if it has
// that. Its rate factor is 18, which shows no loss, at the usual quality.
static bool start_ffmpeg(movie *self, const settings *given, const dio_pixels *frame, double seconds) {
    char size[32], rate[32], rate_factor[32];
    snprintf(size, sizeof size, "%ux%u", frame->width, frame->height);
    snprintf(rate, sizeof rate, "%.9g", 1 / seconds);
    snprintf(rate_factor, sizeof rate_factor, "%.1f", 51 - 0.36 * (given->quality ? given->quality : USUAL_QUALITY));
    const char *filters = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                          "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
    // clang-format off
    const char *const arguments[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-vf", filters, "-crf", rate_factor, "-movflags", "+faststart", "-f", "mp4", "-y", DIO_TOOL_RESULT, NULL};
    // clang-format on
    return ok(dio_tool_start(arguments, &self->ffmpeg)) ||
           fail("%s; an .mp4 needs ffmpeg on the path, and an animated .webp does not", failure_text());
}

static bool add_to_mp4(movie *self, const settings *given, const dio_pixels *frame, double seconds) {
    if (!self->ffmpeg.id && !start_ffmpeg(self, given, frame, seconds)) return false;
    if (ok(dio_tool_write(self->ffmpeg, frame->data, (size_t)frame->width * frame->height * 4))) return true;
    char *bytes = NULL;
    ok(dio_tool_finish(self->ffmpeg, &bytes, &(size_t){0})); // which has the better reason
    dio_free(bytes);
    return false;
}

// ---- Either ----

static bool add_to_webp(movie *self, const settings *given, const dio_pixels *frame, double seconds) {
    dio_movie_options options = dio_movie_defaults();
    if (given->quality) options.quality = given->quality;
    return (self->webp.id || ok(dio_movie_create(&options, &self->webp))) &&
           ok(dio_movie_add_frame(self->webp, frame, seconds));
}

bool movie_add_frame(movie *self, const settings *given, layer_kind layer, dio_image image, double seconds) {
    dio_image converted = {0};
    dio_pixels frame;
    bool added = convert_to_bytes(layer, image, &converted) &&
                 ok(dio_image_get_pixels(converted.id ? converted : image, &frame)) &&
                 (self->format == FORMAT_MP4 ? add_to_mp4 : add_to_webp)(self, given, &frame, seconds);
    dio_image_destroy(converted);
    return added;
}

bool movie_encode(movie *self, encoded_file *out) {
    void *webp = NULL;
    char *mp4 = NULL;
    size_t size = 0;
    bool encoded = ok(self->format == FORMAT_MP4 ? dio_tool_finish(self->ffmpeg, &mp4, &size)
                                                 : dio_movie_encode(self->webp, &webp, &size)) &&
                   (size || fail("ffmpeg wrote nothing"));
    if (encoded) *out = signed_copy(self->format, mp4 ? mp4 : webp, size);
    dio_free(webp);
    dio_free(mp4);
    return encoded;
}

void movie_release(movie *self) {
    dio_movie_destroy(self->webp);
    dio_tool_destroy(self->ffmpeg);
    *self = (movie){.format = self->format};
}
