#include "render/scene/collections.h"

#include "base/error.h"
#include "render/scene/motion.h"
#include "render/scene/rows.h"

#include <string.h>

enum {
    MOST_GROWN_ROWS = 1024,
    MOST_ATTRIBUTES = 32, // more than any device has
};

bool dio_find_worlds(dio_retained_surface *surface, dio_instances_view *out_view) {
    const dio_surface *given = &surface->given;
    if (!given->instances.id) {
        surface->worlds = (const unsigned char *)given->transforms;
        surface->world_stride = sizeof(dio_mat4);
        surface->count = (uint32_t)given->transform_count;
        surface->worlds_version = given->id ? given->transforms_version : 0;
        return true;
    }
    *out_view = dio_instances_view_defaults();
    dio_mute_errors();
    dio_status status = dio_instances_get_view(given->instances, out_view);
    dio_unmute_errors();
    surface->worlds = out_view->records;
    surface->world_stride = out_view->stride;
    surface->count = out_view->count;
    surface->worlds_version = out_view->version;
    return status == DIO_OK;
}

// ---- Attributes ----

static uint64_t hash_schema(const dio_instances_view *view) {
    uint64_t hash = view->stride;
    for (size_t i = 0; i < view->field_count; i++) {
        hash = dio_hash(hash + view->fields[i].format, view->fields[i].name, strlen(view->fields[i].name));
    }
    return hash | 1;
}

// One more than the position of the attribute of that name and format; 0 if there is none that a shader can name.
static uint32_t find_field(const dio_instances_view *view, const char *name, dio_instance_format format) {
    for (uint32_t i = 0; name && dio_identifier_length(name) == strlen(name) && i < view->field_count; i++) {
        if (view->fields[i].format == format && strcmp(view->fields[i].name, name) == 0) return i + 1;
    }
    return 0;
}

static dio_status no_such_attribute(uint32_t surface, const char *field, const char *name, const char *format) {
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].%s", surface, field),
                    "\"%s\" must be a WGSL name, and that of a %s attribute of the collection", name, format);
}

static const char *frame_attribute_of(const dio_retained_surface *surface) {
    return surface->given.particles ? surface->particles.frame_attribute : NULL;
}

static dio_status find_attributes(dio_retained_surface *surface, const dio_instances_view *view, dio_surface_key *key) {
    const char *id = surface->given.id_attribute, *color = surface->given.color_attribute;
    key->id_field = find_field(view, id, DIO_INSTANCE_UINT32);
    key->color_field = find_field(view, color, DIO_INSTANCE_FLOAT32X4);
    if (id && !key->id_field) return no_such_attribute(surface->index, "id_attribute", id, "uint32");
    if (color && !key->color_field) return no_such_attribute(surface->index, "color_attribute", color, "float32x4");
    const char *frame = frame_attribute_of(surface);
    key->frame_field = (uint16_t)find_field(view, frame, DIO_INSTANCE_FLOAT32);
    if (frame && !key->frame_field) {
        return no_such_attribute(surface->index, "particles.frame_attribute", frame, "float32");
    }
    if (id) surface->id_offset = view->fields[key->id_field - 1].offset;
    if (color) surface->color_offset = view->fields[key->color_field - 1].offset;
    return DIO_OK;
}

// ---- Rows, or the collection's own buffer ----

// A small collection is copied to rows, where it can share a draw with others. It stays there while it grows for a
// while, since the change builds a pipeline, and one that has a buffer keeps it.
static bool is_better_as_rows(const dio_retained_surface *surface, const dio_instances_view *view, bool is_known) {
    const dio_surface *given = &surface->given;
    if (given->hook.id || given->color_attribute || surface->culls_instances || frame_attribute_of(surface))
        return false;
    if (!is_known) return view->capacity <= DIO_SMALL_COLLECTION;
    return !surface->collection && view->count <= MOST_GROWN_ROWS;
}

void dio_leave_collection(dio_retained_surface *surface) {
    if (!surface->collection) return;
    surface->collection->users--;
    surface->collection = NULL;
    dio_geometry_destroy(surface->geometry);
    surface->geometry = (dio_geometry){0};
    surface->geometry_hash = surface->placed_version = surface->moved_at = 0;
}

static dio_status join_collection(dio_collections *collections, dio_retained_surface *surface) {
    dio_instances source = surface->given.instances;
    if (surface->collection && surface->collection->source.id == source.id) return DIO_OK;
    dio_leave_collection(surface);
    surface->collection = dio_table_get_or_add(&collections->by_source, source.id, sizeof(dio_retained_collection));
    if (!surface->collection) return DIO_OUT_OF_MEMORY;
    surface->collection->source = source;
    surface->collection->users++;
    surface->geometry = (dio_geometry){0};
    surface->placed_version = surface->first_row = 0;
    return DIO_OK;
}

dio_status dio_retain_instances(dio_collections *collections, dio_retained_surface *surface, bool has_same_collection,
                                dio_surface_key *key) {
    dio_instances_view view;
    if (!dio_find_worlds(surface, &view)) {
        return dio_fail(dio_last_error()->status, DIO_PATH("surfaces[%u].instances", surface->index), "%s",
                        dio_last_error()->message);
    }
    uint32_t id_offset = surface->id_offset, color_offset = surface->color_offset;
    surface->id_offset = surface->color_offset = 0;
    if (surface->given.instances.id) DIO_TRY(find_attributes(surface, &view, key));
    if (surface->id_offset != id_offset || surface->color_offset != color_offset) surface->placed_version = 0;
    if (!surface->given.instances.id || is_better_as_rows(surface, &view, has_same_collection)) {
        key->id_field = 0; // a row has the id itself
        dio_leave_collection(surface);
        return DIO_OK;
    }
    key->schema = hash_schema(&view);
    return join_collection(collections, surface);
}

// ---- Uploading ----

static dio_status create_geometry(dio_retained_surface *surface, dio_buffer records, dio_gpu gpu) {
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(surface->given.instances, &view));
    // The bridge has checked that they are no more than the device allows.
    dio_vertex_attribute attributes[MOST_ATTRIBUTES];
    dio_describe_world_columns(attributes);
    uint32_t count = 4;
    for (const dio_instance_field *field = view.fields; count < DIO_MIN(4 + view.field_count, MOST_ATTRIBUTES);
         field++) {
        attributes[count++] = (dio_vertex_attribute){field->name, (dio_vertex_format)field->format, field->offset,
                                                     DIO_MATCH_OPTIONAL_NAME, 0};
    }
    dio_vertex_stream stream = {attributes, count, records, .stride = view.stride, .per_instance = true};
    dio_geometry geometry;
    DIO_TRY(dio_pool_geometry(surface->mesh->pool, gpu, &stream, &geometry));
    dio_geometry_destroy(surface->geometry);
    surface->geometry = geometry;
    return DIO_OK;
}

// A bridge's writes go ahead of every frame that is still open. So if one of those draws the old records, it keeps the
// old buffer, and a new bridge uploads them all.
static dio_status publish(dio_retained_collection *collection, uint64_t version, const dio_render_call *call) {
    if (version != collection->drawn_version && dio_frame_is_open(collection->drawn_in)) {
        dio_bridge_destroy(collection->bridge);
        collection->bridge = (dio_bridge){0};
    }
    collection->drawn_in = call->frame;
    collection->drawn_version = version;
    dio_gpu gpu = call->gpu;
    dio_geometry_options no_streams = dio_geometry_defaults();
    if (!collection->base.id) DIO_TRY(dio_geometry_create(gpu, &no_streams, &collection->base));
    if (!collection->bridge.id) {
        DIO_TRY(dio_bridge_create(gpu, collection->source, collection->base, NULL, &collection->bridge));
    }
    return dio_bridge_publish(collection->bridge, NULL);
}

dio_status dio_publish_collection(dio_retained_surface *surface, const dio_render_call *call) {
    dio_retained_collection *collection = surface->collection;
    if (collection->published != call->serial) {
        DIO_TRY(publish(collection, surface->worlds_version, call));
        collection->published = call->serial;
        collection->first_user = surface;
    }
    dio_buffer records = dio_geometry_stream_buffer(dio_bridge_geometry(collection->bridge), 0);
    uint64_t hash = dio_hash(surface->mesh->pool->geometry.id, &records, sizeof records);
    if (hash != surface->geometry_hash) DIO_TRY(create_geometry(surface, records, call->gpu));
    surface->geometry_hash = hash;
    return DIO_OK;
}

static bool free_if_unused(void *value, void *context) {
    (void)context;
    dio_retained_collection *collection = value;
    if (collection->users) return false;
    dio_bridge_destroy(collection->bridge);
    dio_geometry_destroy(collection->base);
    dio_free_motion(collection->motion);
    dio_free(collection);
    return true;
}

void dio_collections_collect(dio_collections *collections) {
    dio_table_remove_if(&collections->by_source, free_if_unused, NULL);
}

void dio_collections_free(dio_collections *collections) {
    dio_collections_collect(collections);
    dio_free(collections->by_source.slots);
}
