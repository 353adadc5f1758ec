#include "render/passes/trace/oidn.h"

#ifdef __EMSCRIPTEN__

// A browser can neither load it nor wait.
dio_status dio_denoise_with_oidn(const dio_film *film, bool *out_is_done) {
    (void)film;
    *out_is_done = false;
    return DIO_OK;
}

#else

#include "base/error.h"
#include "base/platform/environment.h"
#include "base/platform/library.h"
#include "base/vector.h"

#include <diorama/readback.h>

#include <string.h>

// The part of version 2's oidn.h that is used here.
enum { OIDN_DEVICE_TYPE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3 };
typedef struct oidn {
    void *(*new_device)(int type);
    void (*set_device_bool)(void *device, const char *name, bool value);
    void (*commit_device)(void *device);
    int (*get_device_error)(void *device, const char **out_message);
    void (*release_device)(void *device);
    void *(*new_filter)(void *device, const char *type);
    void (*set_image)(void *filter, const char *name, void *pixels, int format, size_t width, size_t height,
                      size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_filter_bool)(void *filter, const char *name, bool value);
    void (*commit_filter)(void *filter);
    void (*execute_filter)(void *filter);
    void (*release_filter)(void *filter);
} oidn;
#if defined(_WIN32)
static const char library_name[] = "OpenImageDenoise.dll";
#elif defined(__APPLE__)
static const char library_name[] = "libOpenImageDenoise.2.dylib";
#else
static const char library_name[] = "libOpenImageDenoise.so.2";
#endif

static const char *const function_names[] = {
    "oidnNewDevice",     "oidnSetDeviceBool", "oidnCommitDevice",         "oidnGetDeviceError",
    "oidnReleaseDevice", "oidnNewFilter",     "oidnSetSharedFilterImage", "oidnSetFilterBool",
    "oidnCommitFilter",  "oidnExecuteFilter", "oidnReleaseFilter"};

static const char variable[] = "DIORAMA_OIDN";

// The library is never closed, since its threads outlive its devices. *out stays zeroed if it is absent.
static dio_status load(oidn *out) {
    const char *path = dio_environment_get(variable);
    bool is_named = path && *path;
    if (is_named && strcmp(path, "off") == 0) return DIO_OK;
    dio_library *library = dio_library_open(is_named ? path : library_name);
    if (!library) return is_named ? dio_fail(DIO_UNSUPPORTED, variable, "%s", dio_library_error()) : DIO_OK;
    dio_function functions[DIO_COUNT_OF(function_names)];
    _Static_assert(sizeof functions == sizeof *out, "a name for each function");
    for (size_t i = 0; i < DIO_COUNT_OF(functions); i++) {
        functions[i] = dio_library_function(library, function_names[i]);
        if (functions[i]) continue;
        return dio_fail(DIO_UNSUPPORTED, variable, "the library lacks Open Image Denoise 2's %s", function_names[i]);
    }
    memcpy(out, functions, sizeof *out);
    return DIO_OK;
}

// The film's sums on the CPU, and room for the result. All are of one allocation.
typedef struct pictures {
    dio_vec4 *light, *albedo, *normals, *covers, *result;
} pictures;

static dio_status run_filter(const oidn *api, const dio_film *film, const pictures *p) {
    void *device = api->new_device(OIDN_DEVICE_TYPE_CPU);
    if (device) {
        api->set_device_bool(device, "setAffinity", false); // the application has threads of its own
        api->commit_device(device);
    }
    void *filter = device ? api->new_filter(device, "RT") : NULL;
    const char *names[] = {"color", "albedo", "normal", "output"}, *message = NULL;
    dio_vec4 *images[] = {p->light, p->albedo, p->normals, p->result};
    if (filter) {
        for (size_t i = 0; i < DIO_COUNT_OF(images); i++) {
            api->set_image(filter, names[i], images[i], OIDN_FORMAT_FLOAT3, film->width, film->height, 0,
                           sizeof(dio_vec4), 0);
        }
        api->set_filter_bool(filter, "hdr", true);
        api->commit_filter(filter);
        api->execute_filter(filter);
        api->release_filter(filter);
    }
    dio_status status = DIO_OK;
    if (api->get_device_error(device, &message) || !filter) {
        status = dio_fail_with_fix(DIO_UNSUPPORTED, "Open Image Denoise", "Set DIORAMA_OIDN to off to do without it.",
                                   "%s", message ? message : "it did not start");
    }
    if (device) api->release_device(device);
    return status;
}

static dio_vec4 scaled(dio_vec4 v, float factor) {
    return (dio_vec4){v.x * factor, v.y * factor, v.z * factor, v.w};
}

static dio_status read_strip(const dio_strip *strip, size_t width, const pictures *p) {
    size_t first = strip->held.first * width, bytes = strip->held.count * width * sizeof(dio_vec4);
    DIO_TRY(dio_buffer_read(strip->light_sums, 0, p->light + first, bytes));
    DIO_TRY(dio_buffer_read(strip->color_sums, 0, p->albedo + first, bytes));
    DIO_TRY(dio_buffer_read(strip->shape_sums, 0, p->normals + first, bytes));
    return dio_buffer_read(strip->covers, 0, p->covers + first, bytes);
}

static dio_status write_strip(const dio_strip *strip, size_t width, const dio_vec4 *result) {
    return dio_buffer_write(strip->filtered[0], 0, result + strip->held.first * width,
                            strip->held.count * width * sizeof *result);
}

static dio_status denoise(const oidn *api, const dio_film *film, const pictures *p, size_t pixels) {
    float samples = (float)film->sample_count;
    for (uint32_t i = 0; i < film->strip_count; i++) DIO_TRY(read_strip(&film->strips[i], film->width, p));
    for (size_t i = 0; i < pixels; i++) {
        p->light[i] = scaled(p->light[i], 1 / samples);
        p->albedo[i] = scaled(p->albedo[i], 1 / samples);
        p->normals[i] = scaled(p->normals[i], 1 / samples);
    }
    DIO_TRY(run_filter(api, film, p));
    for (size_t i = 0; i < pixels; i++) {
        // An empty pixel must stay empty, and an unlit one has no noise.
        dio_vec4 light = p->light[i], cover = p->covers[i];
        bool is_exact = cover.x > 0 ? cover.z >= cover.x : light.x + light.y + light.z == 0;
        p->result[i] = scaled(is_exact ? light : p->result[i], samples);
        p->result[i].w = light.w;
    }
    for (uint32_t i = 0; i < film->strip_count; i++) DIO_TRY(write_strip(&film->strips[i], film->width, p->result));
    return DIO_OK;
}

dio_status dio_denoise_with_oidn(const dio_film *film, bool *out_is_done) {
    oidn api = {0};
    *out_is_done = false;
    DIO_TRY(load(&api));
    if (!api.new_device) return DIO_OK;
    size_t n = (size_t)film->width * film->height;
    dio_vec4 *all = dio_allocate(5 * n, sizeof *all);
    if (!all) return DIO_OUT_OF_MEMORY;
    dio_status status = denoise(&api, film, &(pictures){all, all + n, all + 2 * n, all + 3 * n, all + 4 * n}, n);
    dio_free(all);
    *out_is_done = status == DIO_OK;
    return status;
}

#endif
