#include "arguments.h"

#include <diorama/image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_usage(FILE *stream, const example *program) {
    (void)fprintf(stream,
                  "usage: %s [options]\n%s\n\n"
                  "  --out FILE.png  opens no window: runs at 60 frames a second of its own time, and saves the last\n"
                  "  --frames N      how many frames to run; 1 with --out, else until Escape\n"
                  "  --size WxH\n"
                  "  --timing on     prints the mean and the longest time from one frame to the next\n"
                  "  --timing passes the same, with the GPU's time in each pass\n"
                  "  --quality NAME  still, as with --out, or live, as in a window\n"
                  "  --pointer X,Y   where the pointer rests without a window; the centre\n"
                  "  --backend NAME  auto, vulkan, metal, d3d12 or gl\n"
                  "  --shaders DIR   reads the shaders from that folder, and again whenever they change\n",
                  program->name, program->description ? program->description : "");
    for (size_t i = 0; program->variants && program->variants[i]; i++) {
        (void)fprintf(stream, "%s%s%s", i ? "|" : "  --variant ", program->variants[i],
                      program->variants[i + 1] ? "" : "\n");
    }
}

// Reads digits that are followed by `end`, and steps past both.
static bool read_number(const char **text, char end, uint32_t *out) {
    size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > 9 || (*text)[digits] != end) return false;
    *out = (uint32_t)strtoul(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

static bool read_pair(const char *text, char separator, uint32_t *first, uint32_t *second) {
    return read_number(&text, separator, first) && read_number(&text, 0, second);
}

static bool read_backend(const char *name, dio_backend *out) {
    for (*out = DIO_BACKEND_AUTO; dio_backend_name(*out); ++*out) {
        if (!strcmp(name, dio_backend_name(*out))) return true;
    }
    return false;
}

static bool read_variant(const char *const *variants, const char *name, const char **out) {
    while (variants && *variants && strcmp(*variants, name) != 0) variants++;
    *out = variants ? *variants : NULL;
    return *out;
}

static bool read_option(const example *program, const char *flag, const char *value, example_arguments *out) {
    dio_image_format format;
    if (!strcmp(flag, "--out")) {
        out->out = value;
        return !dio_image_format_from_path(value, &format);
    }
    if (!strcmp(flag, "--shaders")) {
        out->shaders = value;
        return true;
    }
    if (!strcmp(flag, "--timing")) {
        out->times_passes = !strcmp(value, "passes");
        out->is_timed = out->times_passes || !strcmp(value, "on");
        return out->is_timed || !strcmp(value, "off");
    }
    if (!strcmp(flag, "--frames")) return read_number(&value, 0, &out->frames) && out->frames;
    if (!strcmp(flag, "--size")) return read_pair(value, 'x', &out->width, &out->height) && out->width && out->height;
    if (!strcmp(flag, "--pointer")) return read_pair(value, ',', &out->pointer_x, &out->pointer_y);
    if (!strcmp(flag, "--quality"))
        return read_variant((const char *const[]){"still", "live", NULL}, value, &out->quality);
    if (!strcmp(flag, "--backend")) return read_backend(value, &out->backend);
    return !strcmp(flag, "--variant") && read_variant(program->variants, value, &out->variant);
}

bool example_read_arguments(const example *program, int argc, char **argv, example_arguments *out, int *out_status) {
    *out = (example_arguments){.variant = program->variants ? program->variants[0] : "",
                               .width = program->width ? program->width : 960,
                               .height = program->height ? program->height : 540,
                               .pointer_x = UINT32_MAX};
    for (int i = 1; i < argc; i += 2) {
        bool wants_help = !strcmp(argv[i], "--help") || !strcmp(argv[i], "-h");
        if (!wants_help && i + 1 < argc && read_option(program, argv[i], argv[i + 1], out)) continue;
        if (!wants_help) {
            (void)fprintf(stderr, "%s: cannot use %s %s\n", program->name, argv[i], i + 1 < argc ? argv[i + 1] : "");
        }
        print_usage(wants_help ? stdout : stderr, program);
        *out_status = wants_help ? 0 : 2;
        return false;
    }
    if (!out->frames && out->out) out->frames = 1;
    if (out->pointer_x == UINT32_MAX) {
        out->pointer_x = out->width / 2;
        out->pointer_y = out->height / 2;
    }
    return true;
}
