// The images that materials use: found and counted first, then decoded in parallel. One that fails is a warning.
#include "model/builder/steps.h"

// A texture has at most an AVIF, a WebP, a KTX2 and a plain picture.
enum { MOST_FALLBACKS = 3 };

dio_status dio_builder_add_image(model_builder *builder, const char *name, const image_source *source) {
    pending_image image = {.source = *source, .fallback = DIO_NO_INDEX, .twin = (uint32_t)builder->images.count};
    DIO_TRY(dio_array_reserve(&builder->images, builder->images.count + 1));
    DIO_BUILDER_APPEND(builder, DIO_MODEL_IMAGES, name, &builder->model->images, (model_image){0});
    builder->images.items[builder->images.count++] = image;
    return DIO_OK;
}

void dio_builder_set_fallback(model_builder *builder, uint32_t image, uint32_t fallback) {
    builder->images.items[image].fallback = fallback;
}

static bool holds_srgb(size_t slot) {
    return slot == DIO_MAP_BASE_COLOR || slot == DIO_MAP_EMISSIVE || slot == DIO_MAP_SPECULAR_COLOR ||
           slot == DIO_MAP_SHEEN_COLOR || slot == DIO_MAP_DIFFUSE_TRANSMISSION_COLOR || slot == DIO_MAP_GLOSSINESS;
}

void dio_builder_choose_images(model_builder *builder) {
    const model_data *model = builder->model;
    for (size_t i = 0; i < model->materials.count; i++) {
        const model_material *material = &model->materials.items[i];
        for (size_t slot = 0; material->is_used && slot < MODEL_MAP_SLOTS; slot++) {
            if (material->images[slot] == DIO_NO_INDEX) continue;
            pending_image *image = &builder->images.items[material->images[slot]];
            image->progress = IMAGE_WANTED;
            image->is_srgb |= holds_srgb(slot);
        }
    }
}

// ---- Fetching and decoding ----

// Running out of memory or into a limit ends the build. Any other failure is kept for a warning, which starts with the
// name unless that is NULL or empty.
static dio_status note_problem(model_builder *builder, size_t index, dio_status status, const char *name) {
    if (!status || status == DIO_OUT_OF_MEMORY || status == DIO_LIMIT) {
        return status ? dio_builder_locate(status, DIO_PATH("images[%zu]", index)) : DIO_OK;
    }
    pending_image *image = &builder->images.items[index];
    const char *cause = dio_last_error()->message;
    image->progress = IMAGE_DONE;
    image->problem = dio_duplicate_string(name && *name ? DIO_PATH("\"%.200s\": %s", name, cause) : cause);
    return image->problem ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static const char *name_of(const model_builder *builder, size_t index) {
    const char *file_name = builder->images.items[index].source.file_name;
    return file_name ? file_name : builder->model->lists[DIO_MODEL_IMAGES].items[index];
}

static dio_status count_pixels(model_builder *builder, size_t index) {
    pending_image *image = &builder->images.items[index];
    uint64_t key = (uintptr_t)image->bytes.data;
    const pending_image *twin = dio_table_get(&builder->images_by_bytes, key);
    if (twin && twin->bytes.size == image->bytes.size && twin->is_srgb == image->is_srgb) {
        image->twin = twin->twin;
        return DIO_OK;
    }
    DIO_TRY(dio_table_put(&builder->images_by_bytes, key, image));
    image->progress = IMAGE_FETCHED;
    builder->pixel_bytes += (double)builder->model->images.items[index].info.decoded_bytes;
    return dio_check_model_limit(builder->pixel_bytes, "bytes of pixels", (double)builder->options.max_image_bytes,
                                 "max_image_bytes");
}

static dio_status fetch_image(model_builder *builder, uint32_t index) {
    pending_image *image = &builder->images.items[index];
    image->progress = IMAGE_DONE;
    dio_status status = image->source.fetch(image->source.context, index, &image->bytes);
    if (status) return note_problem(builder, index, status, image->source.file_name ? NULL : name_of(builder, index));
    status = dio_image_probe(image->bytes.data, image->bytes.size, &builder->model->images.items[index].info);
    if (!status && builder->options.decode_images) status = count_pixels(builder, index);
    return note_problem(builder, index, status, name_of(builder, index));
}

dio_status dio_builder_fetch_images(model_builder *builder) {
    for (uint32_t i = 0; i < builder->images.count; i++) {
        if (builder->images.items[i].progress == IMAGE_WANTED) DIO_TRY(fetch_image(builder, i));
    }
    return DIO_OK;
}

dio_status dio_builder_decode_image(model_builder *builder, size_t image) {
    pending_image *pending = &builder->images.items[image];
    if (pending->progress != IMAGE_FETCHED) return DIO_OK;
    pending->progress = IMAGE_DONE;
    dio_image *decoded = &builder->model->images.items[image].image;
    dio_status status = dio_image_decode(pending->bytes.data, pending->bytes.size, NULL, decoded);
    if (status || !builder->options.max_texture_size)
        return note_problem(builder, image, status, name_of(builder, image));
    dio_image_resize_options resize = dio_image_resize_defaults();
    resize.srgb = pending->is_srgb;
    return dio_image_shrink_to_fit(decoded, builder->options.max_texture_size, &resize);
}

// ---- Fallbacks ----

static const char *problem_of(const model_builder *builder, uint32_t index) {
    return builder->images.items[builder->images.items[index].twin].problem;
}

// Returns whether there are any.
static bool choose_fallbacks(model_builder *builder) {
    bool any = false;
    for (uint32_t i = 0; i < builder->images.count; i++) {
        const pending_image *image = &builder->images.items[i];
        if (!problem_of(builder, i) || image->fallback == DIO_NO_INDEX) continue;
        pending_image *fallback = &builder->images.items[image->fallback];
        if (fallback->progress != IMAGE_UNUSED) continue;
        fallback->progress = IMAGE_WANTED, fallback->is_srgb = image->is_srgb;
        any = true;
    }
    return any;
}

static dio_status decode_job(void *builder, size_t image) {
    return dio_builder_decode_image(builder, image);
}

uint32_t dio_builder_resolve_image(const model_builder *builder, uint32_t image) {
    for (uint32_t step = 0, index = image; step <= MOST_FALLBACKS && index != DIO_NO_INDEX; step++) {
        if (!problem_of(builder, index)) return builder->images.items[index].twin;
        index = builder->images.items[index].fallback;
    }
    return DIO_NO_INDEX;
}

static void attach_to(const model_builder *builder, model_material *material) {
    for (size_t slot = 0; material->is_used && slot < MODEL_MAP_SLOTS; slot++) {
        if (material->images[slot] == DIO_NO_INDEX) continue;
        uint32_t image = dio_builder_resolve_image(builder, material->images[slot]);
        if (image != DIO_NO_INDEX) material->drawn.maps[slot].image = builder->model->images.items[image].image;
        // The factor is usually white, and without its map would make the whole surface glow.
        if (image == DIO_NO_INDEX && slot == DIO_MAP_EMISSIVE) material->drawn.emissive_strength = 0;
    }
}

static dio_status warn_of(model_builder *builder, uint32_t index, const char *problem) {
    uint32_t used = dio_builder_resolve_image(builder, index);
    dio_path_text path = dio_format_path("images[%u]", index);
    if (used == DIO_NO_INDEX) return dio_builder_warn(builder, path.text, "texture left out: %s", problem);
    return dio_builder_warn(builder, path.text, "images[%u] is used instead: %s", used, problem);
}

dio_status dio_builder_attach_images(model_builder *builder) {
    for (int round = 0; round < MOST_FALLBACKS && choose_fallbacks(builder); round++) {
        DIO_TRY(dio_builder_fetch_images(builder));
        DIO_TRY(dio_builder_run_jobs(builder->images.count, decode_job, builder));
    }
    for (uint32_t i = 0; i < builder->images.count; i++) {
        if (builder->images.items[i].problem) DIO_TRY(warn_of(builder, i, builder->images.items[i].problem));
    }
    for (size_t i = 0; i < builder->model->materials.count; i++)
        attach_to(builder, &builder->model->materials.items[i]);
    return DIO_OK;
}
