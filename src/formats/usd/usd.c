// USD, as text, binary or a USDZ package. Layers are parsed (layer.h) and composed into a scene (stage.h). Each of its
// prims that has a place is then a node, and all that changes with time is one animation.
#include "formats/usd/converter.h"

static dio_status add_prim(converter *self, usd_prim *prim, uint32_t parent, unsigned depth);

// ---- Cameras and instancers ----

// Apertures and the focal length are in tenths of the scene's unit.
static dio_status add_camera(converter *self, const usd_prim *prim, model_node *node) {
    const usd_stage *stage = &self->stage;
    double width = dio_usd_number(stage, prim, "horizontalAperture", 20.955),
           height = dio_usd_number(stage, prim, "verticalAperture", 15.2908);
    double range[2] = {1, 1e6};
    dio_usd_numbers_at(dio_usd_attribute(stage, prim, "clippingRange"), stage->start, 2, false, range);
    model_lens lens = {.fov_y = not_negative(2 * atan2(height / 2, dio_usd_number(stage, prim, "focalLength", 50))),
                       .half_height = not_negative(height / 20 * self->unit),
                       .half_width = not_negative(width / 20 * self->unit),
                       .aspect = not_negative(width / height),
                       .near_plane = not_negative(range[0] * self->unit),
                       .far_plane = not_negative(range[1] * self->unit),
                       .is_orthographic = strcmp(dio_usd_text(stage, prim, "projection"), "orthographic") == 0};
    lens.is_broken = !dio_is_sound_lens(&lens);
    if (lens.is_broken)
        DIO_TRY(dio_builder_warn(self->builder, "", "the camera <%.200s> has no usable lens", prim->path));
    node->camera = count_in(self->builder->model, DIO_MODEL_CAMERAS);
    return dio_builder_add_camera(self->builder, prim->name, &lens);
}

// `arrays` are the positions, the orientations and the scales.
static dio_affine instance_transform(const usd_value arrays[3], size_t instance) {
    double parts[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (size_t kind = 0; kind < 3; kind++) {
        size_t width = kind == 1 ? 4 : 3;
        for (size_t i = 0; has_numbers(&arrays[kind], width) && instance < arrays[kind].count && i < width; i++)
            parts[kind][i] = number_at(&arrays[kind], instance * width + i);
    }
    return dio_affine_compose(parts[0], parts[1], parts[2]);
}

// Each instance is a node with a copy of its prototype's nodes below it. The copies share their meshes.
static dio_status add_instances(converter *self, const usd_prim *prim, uint32_t parent, unsigned depth) {
    const usd_stage *stage = &self->stage;
    usd_targets targets = dio_usd_targets(stage, prim, "prototypes");
    usd_value choices = dio_usd_value(stage, prim, "protoIndices"), turns = dio_usd_value(stage, prim, "orientationsf");
    const usd_value arrays[] = {dio_usd_value(stage, prim, "positions"),
                                turns.count ? turns : dio_usd_value(stage, prim, "orientations"),
                                dio_usd_value(stage, prim, "scales")};
    size_t count = 0;
    usd_prim **prototypes = NULL;
    for (const usd_target *target = targets.next; target; target = target->next) count++;
    DIO_TRY(dio_builder_borrow(self->builder, count, sizeof(void *), &prototypes));
    for (size_t i = 0; i < count; i++) prototypes[i] = dio_usd_next_target(stage, &targets);
    for (size_t i = 0; has_numbers(&choices, 1) && i < choices.count; i++) {
        double choice = number_at(&choices, i);
        model_node node = dio_model_plain_node();
        node.parent = parent;
        dio_place_node(&node, instance_transform(arrays, i));
        DIO_TRY(dio_add_placed_node(self->builder, NULL, &node));
        if (choice >= 0 && choice < (double)count && prototypes[(size_t)choice])
            DIO_TRY(add_prim(self, prototypes[(size_t)choice], count_in(self->builder->model, DIO_MODEL_NODES) - 1,
                             depth + 1));
    }
    return DIO_OK;
}

// ---- Prims ----

// A proxy stands in for what is rendered, and a guide is for the artist.
static bool is_drawn(const usd_stage *stage, const usd_prim *prim) {
    static const char *const placeless[] = {"Material",   "Shader",        "NodeGraph",
                                            "GeomSubset", "SkelAnimation", "BlendShape"};
    const char *purpose = dio_usd_text(stage, prim, "purpose");
    for (size_t i = 0; i < DIO_COUNT_OF(placeless); i++) {
        if (is_type(prim, placeless[i])) return false;
    }
    return strcmp(purpose, "proxy") != 0 && strcmp(purpose, "guide") != 0;
}

static dio_status add_children(converter *self, const usd_prim *prim, uint32_t node, unsigned depth) {
    for (usd_prim *child = prim->children; child; child = child->next) {
        if (child->is_concrete) DIO_TRY(add_prim(self, child, node, depth + 1));
    }
    return DIO_OK;
}

static dio_status add_prim(converter *self, usd_prim *prim, uint32_t parent, unsigned depth) {
    DIO_TRY(dio_check_model_limit(depth, "levels of prims", USD_DEEPEST_PRIM, "fixed"));
    DIO_TRY(dio_builder_spend(self->builder, sizeof *prim)); // which bounds the time that instancers can take
    if (!is_drawn(&self->stage, prim) && !is_type(prim, "Skeleton")) return DIO_OK;
    uint32_t index = count_in(self->builder->model, DIO_MODEL_NODES);
    model_node node = dio_model_plain_node();
    node.parent = parent;
    node.is_visible = strcmp(dio_usd_text(&self->stage, prim, "visibility"), "invisible") != 0;
    dio_usd_place(self, prim, &node);
    if (is_type(prim, "Camera")) DIO_TRY(add_camera(self, prim, &node));
    DIO_TRY(dio_usd_read_mesh(self, prim));
    node.mesh = prim->mesh->index;
    if (prim->mesh->is_skinned) node.skin = self->skin_count++;
    if (prim->mesh->is_skinned || prim->mesh->shape_count)
        DIO_TRY(dio_builder_push(self->builder, &self->bound_nodes, (bound_node){prim, index}));
    DIO_TRY(dio_add_placed_node(self->builder, prim->name, &node));
    DIO_TRY(dio_usd_add_motion(self, prim, index));
    if (is_type(prim, "Skeleton")) DIO_TRY(dio_usd_add_joints(self, prim, index));
    return (is_type(prim, "PointInstancer") ? add_instances : add_children)(self, prim, index, depth);
}

// ---- The scene ----

static double fact_of(const usd_stage *stage, const char *name, double otherwise) {
    usd_value fact = dio_usd_layer_fact(stage, stage->layer, name);
    return has_numbers(&fact, 1) && fabs(number_at(&fact, 0)) < 1e15 ? number_at(&fact, 0) : otherwise;
}

// Time 0 is frame 0, so that a frame's number tells its time. A scene that starts later than frame 1 starts at 0 too.
static void read_space_and_time(converter *self) {
    usd_stage *stage = &self->stage;
    usd_value up = dio_usd_layer_fact(stage, stage->layer, "upAxis");
    self->unit = fact_of(stage, "metersPerUnit", 0) > 1e-15 ? fact_of(stage, "metersPerUnit", 0) : 0.01;
    dio_builder_set_space(self->builder, *text_at(&up, 0) == 'Z' ? DIO_UP_Z : DIO_UP_Y, self->unit);
    self->codes_per_second = dio_usd_codes_per_second(stage, stage->layer);
    stage->start = fact_of(stage, "startTimeCode", 0);
    self->zero = stage->start >= 0 && stage->start <= fmax(1, self->codes_per_second / 23) ? 0 : stage->start;
}

static dio_status convert(converter *self, model_bytes file) {
    DIO_TRY(dio_usd_compose(&self->stage, file));
    read_space_and_time(self);
    DIO_TRY(add_children(self, &self->stage.root, DIO_NO_INDEX, 0));
    DIO_TRY(dio_usd_bind_nodes(self));
    double end = (fact_of(&self->stage, "endTimeCode", self->zero) - self->zero) / self->codes_per_second;
    bool has_range = fact_of(&self->stage, "endTimeCode", -INFINITY) > self->stage.start;
    if (self->builder->channels.count)
        DIO_TRY(dio_builder_add_animation(self->builder, NULL, not_negative(has_range ? end : self->last_key)));
    return dio_builder_complete(self->builder);
}

dio_status dio_read_usd(model_bytes file, model_files *files, model_builder *builder) {
    converter self = {.stage.layers.files = files, .builder = builder};
    dio_status status = convert(&self, file);
    dio_usd_free_stage(&self.stage);
    void *arrays[] = {self.materials.slots, self.parts.slots, self.meshes.slots, self.bound_nodes.items};
    for (size_t i = 0; i < DIO_COUNT_OF(arrays); i++) dio_free(arrays[i]);
    return status;
}
