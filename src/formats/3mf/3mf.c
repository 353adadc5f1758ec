// 3MF, the format of 3D printers. Each item on the build plate is a node, with a child for each of its components.
#include "formats/3mf/document.h"
#include "formats/parts/nodes.h"

enum { DEEPEST_COMPONENT = 100 };

typedef struct assembler {
    print_document document;
    model_builder *builder;
    plain_materials plain;
} assembler;

// The document's colours and coordinates may still move, as further parts are read. See point_at_properties.
static void describe_polygons(const print_document *document, printed_object *object) {
    polygon_mesh *mesh = &object->polygons;
    *mesh = (polygon_mesh){.positions = {object->positions.items, object->positions.count, .width = 3},
                           .corner_points = object->points.items,
                           .corner_count = object->points.count,
                           .face_count = object->slots.count,
                           .face_size = 3};
    if (object->colors.count) {
        mesh->colors = (polygon_attribute){document->colors.items,
                                           document->colors.count,
                                           object->colors.items,
                                           object->colors.count,
                                           4,
                                           PER_CORNER,
                                           false};
    }
    if (object->uvs.count) {
        mesh->uvs[0] = (polygon_attribute){
            document->uvs.items, document->uvs.count, object->uvs.items, object->uvs.count, 2, PER_CORNER, false};
    }
}

static void point_at_properties(const print_document *document) {
    for (printed_object *object = document->latest_object; object; object = object->previous)
        describe_polygons(document, object);
}

static dio_status add_mesh(assembler *self, printed_object *object) {
    polygon_parts parts;
    uint32_t *materials = NULL;
    describe_polygons(&self->document, object);
    DIO_TRY(dio_split_polygons(self->builder, &object->polygons, object->slots.items, (uint32_t)object->materials.count,
                               &parts));
    DIO_TRY(dio_builder_borrow(self->builder, parts.count, sizeof *materials, &materials));
    const polygon_part uncolored = {.mesh = &(polygon_mesh){.face_count = 0}};
    for (uint32_t i = 0; i < parts.count; i++) {
        materials[i] = object->materials.items[parts.items[i].slot];
        if (materials[i] == DIO_NO_INDEX)
            DIO_TRY(dio_plain_material_for(self->builder, &self->plain, &uncolored, &materials[i]));
    }
    DIO_TRY(dio_add_polygon_mesh(self->builder, object->name, parts, materials, NULL, &object->mesh));
    object->mesh++;
    return DIO_OK;
}

static dio_status place_all(assembler *self, const placement *first, uint32_t parent, unsigned depth) {
    if (first && depth > DEEPEST_COMPONENT)
        return dio_fail(DIO_MODEL_INVALID, "", "the 3MF's components contain themselves, or nest over %d deep",
                        DEEPEST_COMPONENT);
    for (const placement *where = first; where; where = where->next) {
        printed_object *object = NULL;
        DIO_TRY(dio_3mf_find_object(&self->document, where, &object));
        if (object->slots.count && !object->mesh) DIO_TRY(add_mesh(self, object));
        model_node node = dio_model_plain_node();
        node.parent = parent, node.mesh = object->mesh ? object->mesh - 1 : DIO_NO_INDEX;
        dio_place_node(&node, where->transform);
        DIO_TRY(dio_add_placed_node(self->builder, object->name, &node));
        DIO_TRY(
            place_all(self, object->components.first, count_in(self->builder->model, DIO_MODEL_NODES) - 1, depth + 1));
    }
    return DIO_OK;
}

static dio_status assemble(assembler *self, model_bytes file) {
    DIO_TRY(dio_3mf_parse(&self->document, "", file));
    DIO_TRY(place_all(self, self->document.build.first, DIO_NO_INDEX, 0));
    point_at_properties(&self->document);
    dio_builder_set_space(self->builder, DIO_UP_Z, self->document.unit);
    return dio_builder_complete(self->builder);
}

dio_status dio_read_3mf(model_bytes file, model_files *files, model_builder *builder) {
    assembler self = {.document = {.files = files, .unit = 1e-3}, .builder = builder};
    dio_status status = assemble(&self, file);
    dio_3mf_free(&self.document);
    return status;
}
