// A builder's life, its limits and warnings, and the parts that need no more than a place in a list.
#include "base/options.h"
#include "base/utf8.h"
#include "model/builder/steps.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

DIO_DEFINE_DEFAULTS(dio_model_options, dio_model, simplify_above, .max_file_bytes = UINT64_C(4) << 30,
                    .max_decoded_bytes = UINT64_C(8) << 30, .max_expansion = 2000, .max_image_bytes = UINT64_C(8) << 30,
                    .max_nodes = 4000000, .max_depth = 1000000, .max_instances = 16000000, .max_triangles = 2000000000,
                    .decode_images = true, .generate_tangents = true, .crease_angle = DIO_PI / 6);

enum { MOST_WARNINGS = 64 };
static const double EXPANSION_ALLOWANCE = 256 << 20;

// ---- Limits and memory ----

dio_status dio_check_model_limit(double amount, const char *unit, double limit, const char *option) {
    if (amount <= limit) return DIO_OK;
    return dio_fail(DIO_LIMIT, "", "the model has at least %.0f %s; the limit is %.0f (%s)", amount, unit, limit,
                    option);
}

static double absolute_limit(const model_builder *builder) {
    return fmin((double)builder->options.max_decoded_bytes, (double)(SIZE_MAX / 4));
}

// A model that a program builds has no files to be in proportion to.
static double proportional_limit(const model_builder *builder) {
    double file_bytes = (double)builder->model->info.file_bytes;
    return file_bytes > 0 ? EXPANSION_ALLOWANCE + (double)builder->options.max_expansion * file_bytes : INFINITY;
}

dio_status dio_builder_spend(model_builder *builder, double bytes) {
    static const char unit[] = "bytes of decoded data";
    uint64_t amount = (uint64_t)fmin(bytes, 0x1p56);
    double total = (double)(atomic_fetch_add(&builder->decoded_bytes, amount) + amount);
    DIO_TRY(dio_check_model_limit(total, unit, absolute_limit(builder), "max_decoded_bytes"));
    return dio_check_model_limit(total, unit, proportional_limit(builder), "max_expansion, for files this small");
}

double dio_builder_room(const model_builder *builder) {
    return fmax(fmin(absolute_limit(builder), proportional_limit(builder)) - (double)builder->decoded_bytes, 0);
}

static dio_status allocate(model_builder *builder, dio_arena *arena, size_t count, size_t item_size,
                           void *out_pointer) {
    DIO_TRY(dio_builder_spend(builder, (double)count * (double)item_size));
    void *memory = dio_arena_allocate(arena, count, item_size);
    memcpy(out_pointer, &memory, sizeof memory);
    return memory ? DIO_OK : DIO_OUT_OF_MEMORY;
}

dio_status dio_builder_keep(model_builder *builder, size_t count, size_t item_size, void *out_pointer) {
    return allocate(builder, &builder->model->arena, count, item_size, out_pointer);
}

dio_status dio_builder_borrow(model_builder *builder, size_t count, size_t item_size, void *out_pointer) {
    return allocate(builder, &builder->scratch, count, item_size, out_pointer);
}

dio_status dio_builder_borrow_text(model_builder *builder, const char *text, const char **out) {
    size_t size = strlen(text) + 1;
    char *copy = NULL;
    DIO_TRY(dio_builder_borrow(builder, size, 1, &copy));
    *out = memcpy(copy, text, size);
    return DIO_OK;
}

dio_status dio_builder_grow(model_builder *builder, void *items_address, size_t *capacity, size_t count, size_t needed,
                            size_t item_size) {
    DIO_TRY(dio_builder_spend(builder, (double)DIO_MAX(needed - *capacity, *capacity) * (double)item_size));
    return dio_grow(items_address, capacity, count, needed, item_size);
}

// Returns the length of the copy. With `out` NULL it only measures.
static size_t copy_as_utf8(const char *text, char *out) {
    size_t length = 0;
    for (size_t left = strlen(text); left;) {
        size_t size = dio_utf8_decode(text, left, &(uint32_t){0}), written = size ? size : 3;
        if (out) memcpy(out + length, size ? text : DIO_REPLACEMENT_CHARACTER, written);
        length += written, text += size ? size : 1, left -= size ? size : 1;
    }
    return length;
}

dio_status dio_builder_keep_text(model_builder *builder, const char *text, const char **out) {
    char *copy = NULL;
    if (text && *text) DIO_TRY(dio_builder_keep(builder, copy_as_utf8(text, NULL) + 1, 1, &copy));
    if (copy) copy_as_utf8(text, copy);
    *out = copy ? copy : "";
    return DIO_OK;
}

// ---- Warnings ----

dio_status dio_builder_locate(dio_status status, const char *path) {
    return status ? dio_fail_with_fix(status, path, dio_last_error()->fix, "%s", dio_last_error()->message) : DIO_OK;
}

bool dio_builder_lists_warnings(const model_builder *builder) {
    return builder->warning_count < MOST_WARNINGS;
}

// The way to make text printable is to raise it as an error, which nobody may hear or find afterwards.
static dio_saved_error make_printable(const char *path, const char *message) {
    dio_saved_error before, printable;
    dio_save_error(&before);
    dio_mute_errors();
    dio_raise(DIO_MODEL_INVALID, path, NULL, "%s", message);
    dio_unmute_errors();
    dio_save_error(&printable);
    dio_restore_error(&before);
    return printable;
}

static dio_status list_warning(model_builder *builder, const char *path, const char *message) {
    dio_saved_error warning = make_printable(*path ? path : builder->label, message);
    char text[sizeof warning.path.text + sizeof warning.message + 2];
    snprintf(text, sizeof text, "%s: %s", warning.path.text, warning.message);
    dio_warn(builder->invalid, warning.path.text, "%s", warning.message);
    return dio_builder_add_name(builder, DIO_MODEL_WARNINGS, text);
}

dio_status dio_builder_warn(model_builder *builder, const char *path, const char *format, ...) {
    if (++builder->warning_count > MOST_WARNINGS) return DIO_OK;
    char message[sizeof((dio_saved_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return list_warning(builder, path, message);
}

static dio_status count_unlisted_warnings(model_builder *builder) {
    if (builder->warning_count <= MOST_WARNINGS) return DIO_OK;
    return list_warning(builder, "",
                        DIO_PATH("%zu more warnings are not listed", builder->warning_count - MOST_WARNINGS));
}

// ---- Parts ----

// Each is the quarter or half turn that takes that axis to +Y, and leaves X, or else Z, where it is.
void dio_builder_set_space(model_builder *builder, dio_up_axis up, double unit) {
    static const signed char columns[][3][3] = {
        [DIO_UP_AUTO] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},     [DIO_UP_X] = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}},
        [DIO_UP_Y] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},        [DIO_UP_Z] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
        [DIO_UP_MINUS_X] = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, [DIO_UP_MINUS_Y] = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
        [DIO_UP_MINUS_Z] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    };
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) builder->model->root.c[column][row] = columns[up][column][row] * unit;
    }
}

// A file whose axes are left-handed stays mirrored.
static void override_up_axis(model_builder *builder) {
    dio_affine *root = &builder->model->root;
    bool mirrors = dio_affine_determinant(root) < 0;
    dio_builder_set_space(builder, builder->options.up, dio_affine_largest_scale(root));
    for (size_t column = 0; mirrors && column < 3; column++) root->c[column][2] *= -1;
}

dio_status dio_builder_add_name(model_builder *builder, dio_model_list list, const char *name) {
    const char *kept = NULL;
    if (list == DIO_MODEL_FILES) { // a path must stay as it is, UTF-8 or not
        kept = dio_arena_string(&builder->model->arena, name, strlen(name));
        if (!kept) return DIO_OUT_OF_MEMORY;
    } else {
        DIO_TRY(dio_builder_keep_text(builder, name, &kept));
    }
    return dio_array_push(&builder->model->lists[list], kept);
}

dio_status dio_builder_add_material(model_builder *builder, const char *name, const model_material *material) {
    model_data *model = builder->model;
    DIO_BUILDER_APPEND(builder, DIO_MODEL_MATERIALS, name, &model->materials, *material);
    model->materials.items[model->materials.count - 1].drawn.id = dio_model_take_ids(1);
    return DIO_OK;
}

dio_status dio_builder_add_light(model_builder *builder, const char *name, const dio_light *light) {
    DIO_BUILDER_APPEND(builder, DIO_MODEL_LIGHTS, name, &builder->model->lights, *light);
    return DIO_OK;
}

dio_status dio_builder_add_camera(model_builder *builder, const char *name, const model_lens *lens) {
    DIO_BUILDER_APPEND(builder, DIO_MODEL_CAMERAS, name, &builder->model->lenses, *lens);
    return DIO_OK;
}

// ---- Life ----

dio_status dio_builder_start(model_builder *builder, const dio_model_options *options, const char *label) {
    *builder = (model_builder){.options = dio_model_defaults(), .label = label, .invalid = DIO_MODEL_INVALID};
    DIO_TRY(dio_read_options(&builder->options, options, "options"));
    if (!(builder->options.crease_angle >= 0))
        return dio_fail(DIO_ARGUMENT, "options.crease_angle", "is negative or NaN");
    if ((unsigned)builder->options.up > DIO_UP_MINUS_Z) return dio_fail(DIO_ARGUMENT, "options.up", "is no axis");
    model_data *model = builder->model = dio_allocate(1, sizeof *model);
    if (!model) return DIO_OUT_OF_MEMORY;
    model->info = dio_model_info_defaults();
    model->info.default_scene = DIO_NO_INDEX;
    model->root = dio_affine_identity;
    model->default_material = dio_model_plain_material();
    model->default_material.drawn.id = dio_model_take_ids(1);
    return DIO_OK;
}

static dio_status decode_image_or_geometry(void *context, size_t index) {
    model_builder *builder = context;
    size_t images = builder->images.count;
    return index < images ? dio_builder_decode_image(builder, index)
                          : dio_builder_build_geometry(builder, index - images);
}

// All that the model claims is checked and counted before anything large is decoded.
dio_status dio_builder_complete(model_builder *builder) {
    if (builder->options.up != DIO_UP_AUTO) override_up_axis(builder);
    DIO_TRY(dio_builder_link_nodes(builder));
    DIO_TRY(dio_builder_plan_geometries(builder));
    dio_builder_choose_images(builder);
    dio_builder_choose_loose_images(builder);
    DIO_TRY(dio_builder_fetch_images(builder));
    DIO_TRY(dio_builder_run_jobs(builder->images.count + builder->plans.count, decode_image_or_geometry, builder));
    DIO_TRY(dio_builder_attach_images(builder));
    DIO_TRY(dio_builder_pack_loose_maps(builder));
    DIO_TRY(dio_builder_finish_meshes(builder));
    return dio_builder_make_batches(builder);
}

dio_status dio_builder_publish(model_builder *builder, dio_model *out) {
    DIO_TRY(count_unlisted_warnings(builder));
    DIO_TRY(dio_model_publish(builder->model, out));
    builder->model = NULL;
    return DIO_OK;
}

void dio_builder_free(model_builder *builder) {
    for (size_t i = 0; i < builder->images.count; i++) dio_free(builder->images.items[i].problem);
    for (size_t i = 0; i < builder->plans.count; i++) dio_free(builder->plans.items[i].failure);
    dio_free(builder->images.items);
    dio_free(builder->images_by_bytes.slots);
    dio_free(builder->loose_materials.items);
    dio_free(builder->sources.items);
    dio_free(builder->plans.items);
    dio_free(builder->channels.items);
    dio_free(builder->targets.slots);
    dio_arena_free(&builder->scratch);
    dio_model_free(builder->model);
}
