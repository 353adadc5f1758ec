#include "formats/usd/layer.h"

#include <stdio.h>

static uint64_t key_of(const usd_spec *spec, const char *name) {
    return dio_hash(dio_hash(0, &spec, sizeof(void *)), name, strlen(name));
}

const usd_spec *dio_usd_child(const usd_layers *layers, const usd_spec *spec, const char *name) {
    return spec->children ? dio_table_get(&layers->children, key_of(spec, name)) : NULL;
}

const usd_property *dio_usd_property(const usd_layers *layers, const usd_spec *spec, const char *name) {
    return spec->properties ? dio_table_get(&layers->properties, key_of(spec, name)) : NULL;
}

// ---- Building a layer ----

dio_status dio_usd_add_child(usd_layers *layers, usd_spec *spec, const char *name, usd_spec **out) {
    model_builder *builder = layers->files->builder;
    *out = dio_table_get(&layers->children, key_of(spec, name));
    if (*out) return DIO_OK;
    DIO_TRY(dio_check_model_limit(spec->depth + 1, "levels of prims", USD_DEEPEST_PRIM, "fixed"));
    size_t size = strlen(spec->path) + strlen(name) + 2;
    char *path = NULL;
    DIO_TRY(dio_builder_borrow(builder, size, 1, &path));
    DIO_TRY(dio_builder_borrow(builder, 1, sizeof **out, out));
    snprintf(path, size, *name == '{' ? "%s" : "%s/%s", spec->path, name);
    **out = (usd_spec){name, path, "", .layer = spec->layer, .depth = spec->depth + 1};
    *(spec->last_child ? &spec->last_child->next : &spec->children) = *out;
    spec->last_child = *out;
    spec->has_variants |= *name == '{';
    return dio_table_put(&layers->children, key_of(spec, name), *out);
}

dio_status dio_usd_add_property(usd_layers *layers, usd_spec *spec, const char *name, usd_property **out) {
    *out = dio_table_get(&layers->properties, key_of(spec, name));
    if (*out) return DIO_OK;
    DIO_TRY(dio_builder_borrow(layers->files->builder, 1, sizeof **out, out));
    **out = (usd_property){name, .next = spec->properties};
    spec->properties = *out;
    return dio_table_put(&layers->properties, key_of(spec, name), *out);
}

dio_status dio_usd_add_arc(usd_layers *layers, usd_spec *spec, usd_arc arc) {
    usd_arc *added = NULL;
    DIO_TRY(dio_builder_borrow(layers->files->builder, 1, sizeof *added, &added));
    if (!(arc.scale > 0 && isfinite(arc.scale + arc.offset))) arc.offset = 0, arc.scale = 1;
    *added = arc;
    *(spec->last_arc ? &spec->last_arc->next : &spec->arcs) = added;
    spec->last_arc = added;
    return DIO_OK;
}

dio_status dio_usd_add_target(usd_layers *layers, usd_property *property, const char *prim, const char *name) {
    usd_target *added = NULL;
    DIO_TRY(dio_builder_borrow(layers->files->builder, 1, sizeof *added, &added));
    *added = (usd_target){prim, name, NULL};
    *(property->last_target ? &property->last_target->next : &property->targets) = added;
    property->last_target = added;
    return DIO_OK;
}

dio_status dio_usd_set_fact(usd_layers *layers, usd_spec *spec, usd_property *property, const char *key,
                            usd_value value) {
    double number = has_numbers(&value, 1) ? number_at(&value, 0) : 0;
    if (property) {
        if (strcmp(key, "interpolation") == 0) property->interpolation = text_at(&value, 0);
        if (strcmp(key, "elementSize") == 0 && number > 0 && number < INT32_MAX)
            property->element_size = (uint32_t)number;
        return DIO_OK;
    }
    if (strcmp(key, "active") == 0) spec->activity = number != 0 ? USD_ACTIVE : USD_INACTIVE;
    if (spec->depth) return DIO_OK;
    DIO_TRY(dio_usd_add_property(layers, spec, key, &property));
    property->value = value, property->has_value = true;
    return DIO_OK;
}

// ---- Files ----

dio_status dio_usd_read_layer(usd_layers *layers, const char *name, model_bytes file, const usd_layer **out) {
    model_builder *builder = layers->files->builder;
    usd_layer *layer = dio_table_get(&layers->by_bytes, (uintptr_t)file.data);
    *out = layer;
    if (layer) return DIO_OK;
    model_path folder;
    dio_join_path(name, "..", &folder);
    DIO_TRY(dio_builder_borrow(builder, 1, sizeof *layer, &layer));
    DIO_TRY(dio_builder_borrow_text(builder, folder.text, &layer->folder));
    DIO_TRY(dio_table_put(&layers->by_bytes, (uintptr_t)file.data, layer));
    layer->root = (usd_spec){"", "", "", .layer = layer};
    *out = layer;
    if (!dio_is_usd(file)) return dio_fail(DIO_MODEL_INVALID, "", "the file is not USD");
    return (starts_with(file, "PXR-USDC") ? dio_usd_parse_crate : dio_usd_parse_text)(layers, file, &layer->root);
}

// A package stands for its first file, and its files lie as if in a folder of its name.
static dio_status open_package(usd_layers *layers, const char **name, model_bytes *file) {
    model_files *files = layers->files;
    archive_entry *first = dio_table_get(&layers->packages, (uintptr_t)file->data);
    if (!first) {
        model_path path;
        archive_listing listing;
        dio_join_path(files->real_folder.text, *name, &path);
        DIO_TRY(dio_archive_open(&files->archives, files->builder, *file, path.text, &listing));
        if (!listing.count) return dio_fail(DIO_MODEL_INVALID, "", "the package is empty");
        DIO_TRY(dio_table_put(&layers->packages, (uintptr_t)file->data, first = listing.entries));
    }
    *name = first->path;
    return dio_archive_unpack(&files->archives, files->builder, first, file);
}

dio_status dio_usd_open_layer(usd_layers *layers, const usd_layer *from, const char *name, const usd_layer **out) {
    uint64_t key = key_of(&from->root, name);
    const usd_layer *known = dio_table_get(&layers->by_name, key);
    *out = known == from ? NULL : known; // a layer that is missing is noted as the one that names it
    if (known) return DIO_OK;
    const char *found = NULL;
    model_bytes file;
    DIO_TRY(dio_model_files_search(layers->files, from->folder, name, &found));
    dio_status status = dio_model_files_fetch(layers->files, found, name, &file);
    if (status == DIO_IO || status == DIO_GLTF_URI) {
        DIO_TRY(dio_table_put(&layers->by_name, key, (void *)from));
        return dio_builder_warn(layers->files->builder, "", "a layer is left out: %s", dio_last_error()->message);
    }
    if (!status && dio_is_zip(file)) status = open_package(layers, &found, &file);
    if (!status) status = dio_usd_read_layer(layers, found, file, out);
    if (status == DIO_MODEL_INVALID) return dio_fail(status, "", "\"%.200s\": %s", name, dio_last_error()->message);
    return status ? status : dio_table_put(&layers->by_name, key, (void *)*out);
}

void dio_usd_free_layers(usd_layers *layers) {
    void *tables[] = {layers->children.slots, layers->properties.slots, layers->by_bytes.slots, layers->by_name.slots,
                      layers->packages.slots};
    for (size_t i = 0; i < DIO_COUNT_OF(tables); i++) dio_free(tables[i]);
}
