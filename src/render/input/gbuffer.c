#include "render/input/gbuffer.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/options.h"
#include "render/core/owned.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_gbuffer_options, dio_gbuffer, reserved, .velocity = true);

// The attachments are listed as the two that stand apart, and then the colours of the application's target.
enum {
    COLOR,
    DEPTH,
    FIRST_COLOR,
    VELOCITY = FIRST_COLOR + DIO_GBUFFER_SURFACE_TEXTURES,
    MAX_ATTACHMENTS = FIRST_COLOR + DIO_MAX_COLORS
};

static const dio_gbuffer_extra built_in[] = {
    {"color", DIO_FORMAT_RGBA16_FLOAT, 0},
    {"depth", DIO_FORMAT_DEPTH32_FLOAT, 0},
    {"normalRoughness", DIO_FORMAT_RGBA16_FLOAT, 0},
    {"baseMetallic", DIO_FORMAT_RGBA8_SRGB, 0},
    {"emissiveOcclusion", DIO_FORMAT_RGBA16_FLOAT, 0},
    {"velocity", DIO_FORMAT_RG16_FLOAT, 0},
};

// All that depends on the size.
typedef struct storage {
    uint32_t width, height;
    dio_attachment attachments[MAX_ATTACHMENTS];
    dio_target everything;
} storage;

typedef struct gbuffer_state {
    dio_gpu gpu;
    bool has_velocity;
    storage storage;
    size_t count;
    char *names[MAX_ATTACHMENTS];
    dio_format formats[MAX_ATTACHMENTS];
} gbuffer_state;

static void release_storage(const storage *held) {
    dio_target_destroy(held->everything);
    for (size_t i = 0; i < MAX_ATTACHMENTS; i++) dio_texture_destroy(held->attachments[i].texture);
}

static dio_status fill_storage(const gbuffer_state *state, storage *out) {
    dio_attachment *all = out->attachments;
    for (size_t i = 0; i < state->count; i++) {
        dio_texture_options options = dio_texture_defaults();
        options.label = state->names[i];
        options.format = state->formats[i];
        options.storage = i == COLOR;
        DIO_TRY(dio_texture_create(state->gpu, out->width, out->height, &options, &all[i].texture));
    }
    return dio_target_from_textures(&all[FIRST_COLOR], state->count - FIRST_COLOR, &all[DEPTH], &out->everything);
}

static dio_status resize(gbuffer_state *state, uint32_t width, uint32_t height) {
    const storage *old = &state->storage;
    if (old->everything.id && old->width == width && old->height == height) return DIO_OK;
    storage made = {.width = width, .height = height};
    dio_status status = fill_storage(state, &made);
    release_storage(status ? &made : &state->storage);
    if (!status) state->storage = made;
    return status;
}

static size_t find(const gbuffer_state *state, const char *name) {
    size_t i = 0;
    while (i < state->count && strcmp(state->names[i], name) != 0) i++;
    return i;
}

static dio_status add(gbuffer_state *state, const dio_gbuffer_extra *attachment) {
    state->names[state->count] = dio_duplicate_string(attachment->name);
    if (!state->names[state->count]) return DIO_OUT_OF_MEMORY;
    state->formats[state->count++] = attachment->format;
    return DIO_OK;
}

static dio_status list_attachments(gbuffer_state *state, const dio_gbuffer_options *options) {
    for (size_t i = 0; i < (options->velocity ? VELOCITY + 1U : VELOCITY); i++) DIO_TRY(add(state, &built_in[i]));
    if (options->extra_count > MAX_ATTACHMENTS - state->count) {
        return dio_fail(DIO_LIMIT, "options.extras", "has %zu; there is room for %zu", options->extra_count,
                        MAX_ATTACHMENTS - state->count);
    }
    for (size_t i = 0; i < options->extra_count; i++) {
        const char *name = options->extras ? options->extras[i].name : NULL;
        if (!name || !*name || find(state, name) < state->count || strcmp(name, built_in[VELOCITY].name) == 0) {
            return dio_fail(DIO_ARGUMENT, DIO_PATH("options.extras[%zu].name", i), "is empty, reserved or used twice");
        }
        DIO_TRY(add(state, &options->extras[i]));
    }
    return DIO_OK;
}

static void release_state(void *object) {
    gbuffer_state *state = object;
    release_storage(&state->storage);
    for (size_t i = 0; i < state->count; i++) dio_free(state->names[i]);
}

static const dio_owned_kind gbuffer_kind = {{"G-buffer"}, release_state};

dio_status dio_gbuffer_create(dio_gpu gpu, uint32_t width, uint32_t height, const dio_gbuffer_options *options,
                              dio_gbuffer *out) {
    DIO_REQUIRE(out);
    dio_gbuffer_options settings = dio_gbuffer_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    dio_gpu_info device = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &device));
    if (!device.has_compute) return dio_fail(DIO_UNSUPPORTED, "gpu", "has no compute shaders, which light a G-buffer");
    gbuffer_state *state = NULL;
    dio_gbuffer made = {0};
    DIO_TRY(dio_owned_create(gpu, &gbuffer_kind, sizeof *state, (void **)&state, &made.id));
    state->gpu = gpu;
    state->has_velocity = settings.velocity;
    dio_status status = list_attachments(state, &settings);
    if (!status) status = resize(state, width, height);
    if (status) dio_gbuffer_destroy(made);
    if (!status) *out = made;
    return status;
}

static gbuffer_state *state_of(dio_gbuffer gbuffer) {
    return dio_handle_get(&gbuffer_kind.handle, gbuffer.id, "gbuffer");
}

dio_status dio_gbuffer_textures_of(dio_gbuffer gbuffer, dio_gbuffer_textures *out) {
    const gbuffer_state *state = state_of(gbuffer);
    if (!state) return DIO_HANDLE;
    const dio_attachment *all = state->storage.attachments;
    *out = (dio_gbuffer_textures){.color = all[COLOR].texture, .depth = all[DEPTH].texture};
    memcpy(out->surface, &all[FIRST_COLOR], sizeof out->surface);
    if (state->has_velocity) out->velocity = all[VELOCITY].texture;
    return DIO_OK;
}

dio_status dio_gbuffer_resize(dio_gbuffer gbuffer, uint32_t width, uint32_t height) {
    gbuffer_state *state = state_of(gbuffer);
    return state ? resize(state, width, height) : DIO_HANDLE;
}

dio_status dio_gbuffer_get_texture(dio_gbuffer gbuffer, const char *name, dio_texture *out) {
    DIO_REQUIRE(name);
    DIO_REQUIRE(out);
    const gbuffer_state *state = state_of(gbuffer);
    if (!state) return DIO_HANDLE;
    size_t i = find(state, name);
    if (i == state->count) return dio_fail(DIO_ARGUMENT, "name", "the G-buffer has no \"%s\"", name);
    *out = state->storage.attachments[i].texture;
    return DIO_OK;
}

dio_status dio_gbuffer_get_target(dio_gbuffer gbuffer, dio_target *out) {
    DIO_REQUIRE(out);
    const gbuffer_state *state = state_of(gbuffer);
    if (!state) return DIO_HANDLE;
    *out = state->storage.everything;
    return DIO_OK;
}

void dio_gbuffer_destroy(dio_gbuffer gbuffer) {
    dio_owned_destroy(&gbuffer_kind, gbuffer.id);
}
