// Still AVIF. dav1d decodes its AV1 frames, and their planes are turned into RGBA here.
#include "image/avif/container.h"

#include <dav1d/dav1d.h>
#include <errno.h>
#include <math.h>

static void keep_bytes(const uint8_t *bytes, void *user) {
    (void)bytes, (void)user;
}

// Release *out with dav1d_picture_unref, whatever the result.
static dio_status decode_frame(const dio_encoded *file, avif_range coded, const dio_image_info *info,
                               Dav1dPicture *out) {
    Dav1dSettings settings;
    Dav1dContext *decoder = NULL;
    Dav1dData data = {0};
    dav1d_default_settings(&settings);
    settings.n_threads = settings.max_frame_delay = 1; // pictures are decoded side by side already
    settings.all_layers = 0;
    settings.frame_size_limit = (unsigned)DIO_MIN((uint64_t)info->width * info->height, UINT32_MAX);
    settings.logger.callback = NULL;
    int result = dav1d_open(&decoder, &settings);
    if (!result) result = dav1d_data_wrap(&data, coded.bytes, coded.size, keep_bytes, NULL);
    if (!result) result = dav1d_send_data(decoder, &data);
    if (!result) result = dav1d_get_picture(decoder, out);
    dav1d_data_unref(&data);
    if (decoder) dav1d_close(&decoder);
    if (result == DAV1D_ERR(ENOMEM))
        return dio_fail(DIO_OUT_OF_MEMORY, file->label, "the AV1 decoder ran out of memory");
    if (result) return dio_damaged(file, "its AV1 frame does not decode");
    bool has_size = (uint32_t)out->p.w == info->width && (uint32_t)out->p.h == info->height;
    return has_size ? DIO_OK : dio_damaged(file, "its frame has another size than it says");
}

// ---- Planes ----

static float code_at(const Dav1dPicture *frame, size_t plane, int x, int y) {
    const uint8_t *row = (const uint8_t *)frame->data[plane] + y * frame->stride[plane > 0];
    return (float)(frame->p.bpc > 8 ? ((const uint16_t *)row)[x] : row[x]);
}

// The colour sample that is next nearest to a pixel, where there is one for every two.
static int neighbour_of(int at, int size, bool is_halved) {
    return is_halved ? DIO_MIN(DIO_MAX(at / 2 + (at % 2 ? 1 : -1), 0), (size - 1) / 2) : at;
}

static float chroma_at(const Dav1dPicture *frame, size_t plane, int x, int y) {
    bool halves_x = frame->p.layout != DAV1D_PIXEL_LAYOUT_I444, halves_y = frame->p.layout == DAV1D_PIXEL_LAYOUT_I420;
    int near_x = x >> halves_x, near_y = y >> halves_y;
    int far_x = neighbour_of(x, frame->p.w, halves_x), far_y = neighbour_of(y, frame->p.h, halves_y);
    return (9 * code_at(frame, plane, near_x, near_y) + 3 * code_at(frame, plane, far_x, near_y) +
            3 * code_at(frame, plane, near_x, far_y) + code_at(frame, plane, far_x, far_y)) /
           16;
}

// From codes to numbers: luma from 0 to 1, and chroma from -0.5 to 0.5 (ITU-T H.273, section 8.3).
typedef struct code_range {
    float black, middle, luma_scale, chroma_scale;
} code_range;

static code_range range_of(const Dav1dPicture *frame, bool is_full) {
    float step = (float)(1 << (frame->p.bpc - 8)), whole = 1 / (256 * step - 1);
    return is_full ? (code_range){0, 128 * step, whole, whole}
                   : (code_range){16 * step, 128 * step, 1 / (219 * step), 1 / (224 * step)};
}

static void read_color(const Dav1dPicture *frame, code_range range, uint32_t matrix, int x, int y, float out[3]) {
    float luma = out[0] = out[1] = out[2] = (code_at(frame, 0, x, y) - range.black) * range.luma_scale;
    if (frame->p.layout == DAV1D_PIXEL_LAYOUT_I400) return;
    float first = chroma_at(frame, 1, x, y), second = chroma_at(frame, 2, x, y);
    float blue = (first - range.middle) * range.chroma_scale, red = (second - range.middle) * range.chroma_scale;
    if (matrix == DAV1D_MC_IDENTITY) {
        out[0] = (second - range.black) * range.luma_scale, out[2] = (first - range.black) * range.luma_scale;
    } else if (matrix == DAV1D_MC_SMPTE_YCGCO) {
        out[0] += red - blue, out[1] += blue, out[2] -= red + blue;
    } else {
        float kr = matrix == DAV1D_MC_BT709 ? 0.2126f : matrix == DAV1D_MC_BT2020_NCL ? 0.2627f : 0.299f;
        float kb = matrix == DAV1D_MC_BT709 ? 0.0722f : matrix == DAV1D_MC_BT2020_NCL ? 0.0593f : 0.114f;
        out[0] += 2 * (1 - kr) * red, out[2] += 2 * (1 - kb) * blue;
        out[1] = (luma - kr * out[0] - kb * out[2]) / (1 - kr - kb);
    }
}

// `alpha` may be NULL.
static void convert(const avif_picture *picture, const Dav1dPicture *color, const Dav1dPicture *alpha, uint8_t *out) {
    uint32_t matrix = picture->has_matrix ? picture->matrix : color->seq_hdr->mtrx;
    code_range range = range_of(color, picture->has_matrix ? picture->is_full_range : color->seq_hdr->color_range);
    code_range coverage = alpha ? range_of(alpha, alpha->seq_hdr->color_range) : range;
    for (int y = 0; y < color->p.h; y++) {
        for (int x = 0; x < color->p.w; x++) {
            float parts[4] = {[3] = alpha ? (code_at(alpha, 0, x, y) - coverage.black) * coverage.luma_scale : 1};
            read_color(color, range, matrix, x, y, parts);
            for (size_t i = 0; picture->is_premultiplied && parts[3] > 0 && i < 3; i++) parts[i] /= parts[3];
            for (size_t i = 0; i < 4; i++) *out++ = (uint8_t)(DIO_MIN(DIO_MAX(parts[i], 0), 1) * 255 + 0.5f);
        }
    }
}

// ---- The codec ----

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    avif_picture picture;
    DIO_TRY(dio_avif_read_boxes(file, &picture));
    out->width = picture.width, out->height = picture.height;
    return DIO_OK;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    avif_picture picture;
    Dav1dPicture color = {0}, alpha = {0};
    DIO_TRY(dio_avif_read_boxes(file, &picture));
    dio_status status = decode_frame(file, picture.color, info, &color);
    if (!status && picture.alpha.size) status = decode_frame(file, picture.alpha, info, &alpha);
    if (!status) convert(&picture, &color, picture.alpha.size ? &alpha : NULL, pixels);
    dav1d_picture_unref(&color);
    dav1d_picture_unref(&alpha);
    return status;
}

const dio_codec dio_avif_codec = {.name = "AVIF", .recognises = dio_is_avif, .probe = probe, .decode = decode};
