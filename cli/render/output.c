#include "render/output.h"

#include "failure.h"
#include "options/shot.h"
#include "render/signature.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_DIGITS = 4, WEBP_MAX_SIDE = 16383 };

// ---- Names ----

// Looks in the file's name for ####, or for printf's %04d.
static bool find_number_pattern(output *files) {
    for (const char *at = file_name_of(files->path); *at; at++) {
        size_t length = strspn(at, "#"), width_length = strspn(at + 1, "0123456789");
        files->digits = (int)length;
        if (*at == '%' && width_length <= 2 && at[1 + width_length] == 'd') {
            files->digits = (int)strtol(at + 1, NULL, 10);
            length = width_length + 2;
        }
        files->number_at = (size_t)(at - files->path);
        files->number_end = files->number_at + length;
        if (length) return true;
    }
    return false;
}

bool output_plan(const settings *given, const char *path, output *out) {
    *out = (output){.given = given, .path = path, .frame_count = sequence_length(given)};
    while (!has_layer(given->layers, out->main_layer)) out->main_layer++;
    out->has_sidecar = given->sidecar || given->views || has_layer(given->layers, LAYER_ID);
    if (dio_image_format_from_path(path, &out->format)) {
        return fail("%s: the name must end in .png, .jpg, .webp, .exr or .pfm", path);
    }
    bool is_webp = out->format == DIO_IMAGE_FORMAT_WEBP;
    if (is_webp && (given->size.width > WEBP_MAX_SIDE || given->size.height > WEBP_MAX_SIDE)) {
        return fail("--size is past WebP's limit of %d pixels a side", WEBP_MAX_SIDE);
    }
    if (out->main_layer == LAYER_ID && out->format == DIO_IMAGE_FORMAT_JPEG)
        return fail("JPEG cannot hold ids exactly");
    // A batch's names are those of its models, in which # and % are only characters.
    if (!out->frame_count || (given->command == COMMAND_RENDER && find_number_pattern(out))) return true;
    out->is_movie = is_webp && !out->has_sidecar && given->layers == 1u << out->main_layer;
    out->number_at = out->number_end = (size_t)(strrchr(path, '.') - path);
    out->digits = snprintf(NULL, 0, "%u", out->frame_count - 1);
    if (out->digits < LEAST_DIGITS) out->digits = LEAST_DIGITS;
    return true;
}

dio_image_format output_format_of(const output *files, layer_kind layer) {
    if (layer == files->main_layer || holds_floats(files->format)) return files->format;
    return layer == LAYER_DEPTH ? DIO_IMAGE_FORMAT_EXR : DIO_IMAGE_FORMAT_PNG;
}

char *output_path_of(const output *files, uint32_t frame) {
    if (!files->frame_count || files->is_movie) return text_printf("%s", files->path);
    return text_printf("%.*s%s%0*u%s", (int)files->number_at, files->path,
                       files->number_at == files->number_end ? "-" : "", files->digits, frame,
                       files->path + files->number_end);
}

// The main layer's path, with other endings.
static char *path_beside(const output *files, uint32_t frame, const char *first, const char *second) {
    char *main_path = output_path_of(files, frame);
    *strrchr(main_path, '.') = '\0';
    char *path = text_printf("%s.%s%s", main_path, first, second);
    free(main_path);
    return path;
}

static char *layer_path(const output *files, uint32_t frame, layer_kind layer) {
    static const char *const endings[] = {
        [DIO_IMAGE_FORMAT_PNG] = ".png", [DIO_IMAGE_FORMAT_EXR] = ".exr", [DIO_IMAGE_FORMAT_PFM] = ".pfm"};
    if (layer == files->main_layer) return output_path_of(files, frame);
    return path_beside(files, frame, choice_name("output", (int)layer), endings[output_format_of(files, layer)]);
}

char *output_sidecar_path(const output *files, uint32_t frame) {
    return path_beside(files, frame, "json", "");
}

bool output_visit(const output *files, shard frames, bool (*visit)(const output_file *file, void *context),
                  void *context) {
    const bool is_numbered = files->frame_count && !files->is_movie;
    const bool path_is_typed = files->given->command == COMMAND_RENDER && !is_numbered;
    bool going = true;
    for (uint32_t frame = frames.index; going && frame < (is_numbered ? files->frame_count : 1);
         frame += frames.count) {
        for (layer_kind layer = 0; going && layer <= LAYER_COUNT; layer++) {
            bool is_sidecar = layer == LAYER_COUNT;
            if (is_sidecar ? !files->has_sidecar : !has_layer(files->given->layers, layer)) continue;
            char *path = is_sidecar ? output_sidecar_path(files, frame) : layer_path(files, frame, layer);
            going =
                visit(&(output_file){path, frame, is_sidecar, path_is_typed && layer == files->main_layer}, context);
            free(path);
        }
    }
    return going;
}

uint64_t output_file_state(const char *path) {
    return hash_file_state(hash_text(0, file_name_of(path)), path);
}

// ---- Writing ----

static bool add_to_movie(output *files, dio_image image, double seconds) {
    dio_movie_options options = dio_movie_defaults();
    dio_pixels pixels;
    if (files->given->quality) options.quality = files->given->quality;
    return (files->movie.id || ok(dio_movie_create(&options, &files->movie))) &&
           ok(dio_image_get_pixels(image, &pixels)) && ok(dio_movie_add_frame(files->movie, &pixels, seconds));
}

// Releases `bytes`.
static bool write_encoded(output *files, const char *path, dio_image_format format, void *bytes, size_t size) {
    bool written = write_signed(path, format, bytes, size);
    files->written_state += output_file_state(path);
    dio_free(bytes);
    return written;
}

bool output_write(output *files, uint32_t frame, layer_kind layer, dio_image image, double seconds) {
    if (files->is_movie) return add_to_movie(files, image, seconds);
    const settings *given = files->given;
    dio_image_encode_options options = dio_image_encode_defaults();
    options.format = output_format_of(files, layer);
    if (given->quality) options.quality = given->quality;
    if (layer != LAYER_COLOR) options.background = (dio_rgb){0, 0, 0};
    options.lossless = !given->quality || layer == LAYER_ID;
    void *bytes = NULL;
    size_t size = 0;
    if (!ok(dio_image_encode(image, &options, &bytes, &size))) return false;
    char *path = layer_path(files, frame, layer);
    bool written = write_encoded(files, path, options.format, bytes, size);
    free(path);
    return written;
}

bool output_write_sidecar(output *files, uint32_t frame, const json_t *sidecar) {
    char *path = output_sidecar_path(files, frame), *line = json_line(sidecar), *text = text_printf("%s\n", line);
    bool written = ok(dio_write_file(path, text, strlen(text)));
    files->written_state += output_file_state(path);
    free(text);
    free(line);
    free(path);
    return written;
}

static bool write_movie(output *files) {
    void *bytes = NULL;
    size_t size = 0;
    return ok(dio_movie_encode(files->movie, &bytes, &size)) &&
           write_encoded(files, files->path, DIO_IMAGE_FORMAT_WEBP, bytes, size);
}

bool output_finish(output *files, bool complete) {
    bool written = complete && (!files->movie.id || write_movie(files));
    dio_movie_destroy(files->movie);
    files->movie = (dio_movie){0};
    return written;
}
