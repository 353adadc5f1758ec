// What lives on the CPU: nodes, hierarchies, collections, meshes, images and cameras.
#include "fuzz/calls/sequence.h"

static const dio_vec3 zero = {0, 0, 0}, up = {0, 1, 0};

// ---- Nodes and hierarchies ----

static dio_node *any_nodes(size_t count) {
    dio_node *nodes = TEMPORARY(dio_node, count);
    for (size_t i = 0; i < count; i++) nodes[i] = ANY(node);
    return nodes;
}

static void make_node(void) {
    dio_node_options options = dio_node_defaults();
    options.transform = any_transform();
    options.label = either() ? "label" : NULL;
    options.child_count = pick(4), options.children = any_nodes(options.child_count);
    if (rarely()) options.struct_size = any_below(128);
    MAKE(node, dio_node_create(&options, out));
}

static dio_status meddle_with_tree(dio_node node, void *user) {
    if (either()) destroy_any_object();
    if (either()) explained(dio_node_reparent(ANY(node), node));
    return DIO_OK;
}

static void use_node(void) {
    dio_node node = ANY(node);
    dio_transform pose = any_transform();
    size_t count = pick(4);
    switch (pick(10)) {
    case 0: explained(dio_node_add(node, any_nodes(count), count)); break;
    case 1: explained(dio_node_remove(node, any_nodes(count), count)); break;
    case 2: explained(dio_node_reparent(node, ANY(node))); break;
    case 3: explained(dio_node_set(node, &(dio_transform_values){&pose.position, NULL, &pose.quaternion, NULL})); break;
    case 4: explained(dio_node_set_scale(node, pose.scale)); break;
    case 5: explained(dio_node_look_at(node, pose.position, &pose.scale)); break;
    case 6: explained(dio_node_get_children(node, TEMPORARY(dio_node, count), count, &count)); break;
    case 7: explained(dio_node_traverse(node, meddle_with_tree, NULL)); break;
    case 8: explained(dio_node_set_label(node, count ? "name" : NULL)); break;
    default: explained(dio_node_get_world_matrix(node, TEMPORARY(dio_mat4, 1))); break;
    }
}

static void use_hierarchy(void) {
    dio_hierarchy_arrays arrays = dio_hierarchy_arrays_defaults();
    size_t count = arrays.count = pick(20);
    int32_t *parents = TEMPORARY(int32_t, count);
    for (uint32_t i = 0; i < count; i++) parents[i] = (int32_t)(any_below(i + 1 + rarely() * 9) - 1);
    if (!either()) MAKE(hierarchy, dio_hierarchy_create(parents, count, out));
    uint8_t *changed = TEMPORARY(uint8_t, count);
    if (count) changed[pick((uint32_t)count)] = 1;
    arrays.parents = parents, arrays.locals = any_matrices(count), arrays.worlds = TEMPORARY(dio_mat4, count);
    arrays.changed = either() ? changed : NULL;
    arrays.updated = rarely() ? changed : TEMPORARY(uint8_t, count);
    explained(dio_hierarchy_evaluate(ANY(hierarchy), &arrays, &count));
}

// ---- Collections ----

static void make_instances(void) {
    static const char *const names[] = {"size", "code", "world0", "", "position"};
    size_t count = 1 + pick(3);
    dio_instance_attribute *attributes = TEMPORARY(dio_instance_attribute, count);
    for (size_t i = 0; i < count; i++) {
        attributes[i].name = names[rarely() ? pick(5) : i % 2];
        attributes[i].format = either() ? any_below(12) : (uint32_t)i * DIO_INSTANCE_UINT32;
        attributes[i].default_value = either() ? NULL : any_floats(4, 1);
    }
    MAKE(instances, dio_instances_create(any_near(40), attributes, count, out));
}

static void add_instances(void) {
    size_t count = 1 + pick(30), numbers = either() ? count : any_below(5) % 64;
    dio_instance *ids = TEMPORARY(dio_instance, count);
    dio_value size = dio_value_of("size", any_below(3), any_floats(numbers, 1), numbers);
    if (explained(dio_instances_add_many(ANY(instances), count, &size, either(), ids))) return;
    for (size_t i = 0; i < count; i += 7) keep_id(KIND_instance, ids[i].id);
}

static dio_instance *any_ids(dio_instances instances, size_t count) {
    dio_instance *ids = TEMPORARY(dio_instance, count);
    for (uint32_t i = 0, slot = any_below(8); i < count; i++) {
        if (rarely() || explained(dio_instances_id_at(instances, slot + i, &ids[i]))) ids[i] = ANY(instance);
    }
    return ids;
}

static dio_status meddling_source(void *user, dio_mat4 *out) {
    if (either()) destroy_any_object();
    if (either()) explained(dio_instances_remove(ANY(instances), ANY(instance)));
    if (either()) explained(dio_bridge_publish(ANY(bridge), NULL));
    *out = any_matrix();
    return rarely() ? DIO_IO : DIO_OK;
}

static dio_status meddling_reader(uint32_t first, uint32_t count, void *user) {
    if (either()) explained(dio_instances_grow(ANY(instances), 100));
    if (either()) destroy_any_object();
    return DIO_OK;
}

static void use_instances(void) {
    dio_instances set = ANY(instances);
    size_t count = 1 + pick(12);
    dio_instance *ids = any_ids(set, count);
    dio_transform transform = any_transform();
    dio_transform_arrays transforms = {&transform.position, 0, &transform.quaternion, 0, &transform.scale, 0};
    switch (pick(14)) {
    case 0: explained(dio_instances_set_worlds(set, ids, count, any_matrices(count), count, any_below(1))); break;
    case 1: explained(dio_instances_set_transforms(set, ids, count, &transforms)); break;
    case 2: explained(dio_instances_set_attribute(set, any_below(3), ids, count, any_floats(4 * count, 2), 16)); break;
    case 3: explained(dio_instances_set(set, *ids, DIO_VALUES(DIO_FLOATS("size", any_float(1))))); break;
    case 4: explained(dio_instances_remove_many(set, ids, count)); break;
    case 5: explained(dio_instances_remove(set, *ids)); break;
    case 6: explained(dio_instances_grow(set, any_below(255))); break;
    case 7: explained(dio_instances_bind_node(set, *ids, ANY(node))); break;
    case 8: explained(dio_instances_bind_world(set, *ids, meddling_source, NULL)); break;
    case 9: explained(dio_instances_unbind_world(set, *ids)); break;
    case 10: explained(dio_instances_sync_worlds(set, &count)); break;
    case 11: explained(dio_instances_set_world(set, *ids, any_matrices(1))); break;
    case 12:
        explained(dio_instances_set_many(set, ids, count, DIO_VALUES(dio_floats("size", any_floats(count, 1), count))));
        break;
    default: explained(dio_instances_read_changes(set, &(uint64_t){any_below(9)}, any_below(3), meddling_reader, NULL));
    }
}

// ---- Meshes and images ----

static void make_shape(void) {
    dio_torus_options torus = dio_torus_defaults();
    dio_cylinder_options cylinder = dio_cylinder_defaults();
    dio_icosphere_options icosphere = dio_icosphere_defaults();
    dio_capsule_options capsule = dio_capsule_defaults();
    torus.radial_segments = torus.tubular_segments = cylinder.radial_segments = capsule.radial_segments = 4;
    torus.max_vertices = cylinder.max_vertices = icosphere.max_vertices = capsule.max_vertices = 2000;
    switch (pick(5)) {
    case 0:
        SCRAMBLE(torus, radius, shading);
        MAKE(mesh, dio_mesh_torus(&torus, out));
        break;
    case 1:
        SCRAMBLE(cylinder, height, height_segments);
        MAKE(mesh, dio_mesh_cylinder(&cylinder, out));
        break;
    case 2:
        SCRAMBLE(icosphere, radius, shading);
        MAKE(mesh, dio_mesh_icosphere(&icosphere, out));
        break;
    case 3:
        SCRAMBLE(capsule, radius, shading);
        MAKE(mesh, dio_mesh_capsule(&capsule, out));
        break;
    default: MAKE(mesh, dio_mesh_named(dio_mesh_recipe_name(pick(17)), out)); break;
    }
}

static const void *perhaps_floats(size_t count, float usual) {
    return either() ? any_floats(count, usual) : NULL;
}

static void make_mesh(void) {
    dio_mesh_data data = dio_mesh_data_defaults();
    uint32_t count = data.vertex_count = (3 + pick(10)) % 10, *indices = TEMPORARY(uint32_t, 6);
    dio_vec3 *positions = TEMPORARY(dio_vec3, count);
    for (uint32_t i = 0; i < count; i++) positions[i] = any_vec3((dio_vec3){(float)(i & 1), (float)(i & 2), 0});
    for (uint32_t i = 0; i < 6; i++) indices[i] = any_below(3);
    data.topology = any_below(5), data.positions = positions;
    if (either()) data.indices = indices, data.index_count = 6 - pick(7);
    data.normals = perhaps_floats(3 * count, 0.5f), data.tangents = perhaps_floats(4 * count, 1);
    data.uv0 = perhaps_floats(2 * count, 0), data.uv1 = perhaps_floats(2 * count, 0);
    data.colors = perhaps_floats(4 * count, 1);
    data.influences = 4 * pick(3);
    if (data.influences) {
        uint16_t *joints = TEMPORARY(uint16_t, data.influences *count);
        if (count) joints[0] = (uint16_t)any_below(3);
        data.joints = joints, data.weights = any_floats(data.influences * count, 1.0f / (float)data.influences);
    }
    data.morph_targets = &(dio_morph_target){perhaps_floats(3 * count, 1), perhaps_floats(3 * count, 0), NULL};
    data.morph_target_count = either();
    data.levels = &(dio_mesh_level){indices, 3 * pick(2), any_float(0.1f)}, data.level_count = either();
    if (either()) {
        explained(dio_mesh_update(ANY(mesh), &data));
    } else {
        MAKE(mesh, dio_mesh_create(&data, out));
    }
}

static void simplify_mesh(void) {
    dio_simplify_options options = dio_simplify_defaults();
    SCRAMBLE(options, ratio, attribute_weight);
    explained(dio_mesh_simplify(ANY(mesh), &options));
}

static void make_image(void) {
    dio_pixels pixels = {.width = (4 + pick(9)) % 9, .height = (2 + pick(9)) % 9, .type = any_below(2)};
    pixels.data = any_floats((size_t)pixels.width * pixels.height * (pixels.type == DIO_PIXEL_UINT8 ? 1 : 4), 1);
    MAKE(image, dio_image_create(&pixels, out));
}

static void use_image(void) {
    dio_image_resize_options resize = dio_image_resize_defaults();
    resize.filter = any_below(4), resize.weigh_by_alpha = either(), resize.wrap_x = resize.wrap_y = either();
    MAKE(image, dio_image_resize(ANY(image), any_below(9), any_below(9) % 64, &resize, out));
    dio_image_encode_options encode = dio_image_encode_defaults();
    SCRAMBLE(encode, format, background);
    encode.lossless = encode.half_float = either();
    void *bytes = NULL;
    if (!explained(dio_image_encode(ANY(image), &encode, &bytes, &(size_t){0}))) dio_free(bytes);
}

// ---- Plain maths ----

static void use_batches(void) {
    size_t count = pick(20), stride = either() ? 4 * pick(3) : sizeof(dio_mat4);
    dio_mat4 *matrices = any_matrices(count + 1), *out = rarely() ? matrices : TEMPORARY(dio_mat4, count);
    dio_transform_arrays transforms = {(dio_vec3 *)matrices, stride, (dio_quat *)matrices, stride, NULL, 0};
    dio_bounds box = {any_vec3(zero), any_vec3(up)};
    explained(dio_compose_matrices(&transforms, count, out, sizeof *out - rarely()));
    explained(dio_bounds_of_placements(box, matrices, stride, count, &box));
    explained(dio_rebase_positions(&(dio_dvec3){any_double(1), 0, 0}, 0, count, (dio_dvec3){0, any_double(1), 0},
                                   (dio_vec3 *)out, sizeof *out));
    explained(either() ? dio_invert_affine(matrices, matrices) : dio_invert_matrix(matrices, matrices));
    explained(dio_multiply_matrices(matrices, matrices + count, matrices));
}

static void use_camera(void) {
    dio_orbit_rig rig = {any_vec3(zero), any_vec3(zero), any_double(0), any_double(0), any_double(2)}, goal = rig;
    dio_lens lens = {any_double(45), any_double(0.1), any_double(100)};
    dio_bounds box = {any_vec3(zero), any_vec3(up)};
    dio_mat4 view = any_matrix(), projection = view;
    dio_frustum frustum;
    dio_ray ray;
    explained(dio_orbit(&goal, any_double(1), any_double(1), NULL));
    explained(dio_dolly(&goal, any_double(1), NULL));
    explained(dio_zoom(&lens, any_double(1), NULL));
    explained(dio_smooth_rig(&rig, &goal, any_double(0.1), any_double(1)));
    explained(dio_rig_frame(&rig, box, &lens, any_double(1), any_double(1)));
    explained(dio_look_at(any_vec3(up), rig.target, any_vec3(up), &view));
    explained(dio_perspective_in_range(&lens, any_double(1), any_below(3), &projection));
    explained(dio_decompose_matrix(&view, &(dio_transform){0}));
    if (!explained(dio_ray_from_pixel(&projection, any_below(3), (dio_vec2){0}, (dio_vec2){any_float(4), 4}, &ray))) {
        dio_ray_hits_bounds(ray, box, NULL);
    }
    size_t count = pick(20);
    if (explained(dio_frustum_from_matrix(&projection, any_below(3), &frustum))) return;
    explained(dio_frustum_cull(&frustum, &box, 0, any_matrices(count), 64, count, TEMPORARY(uint8_t, count), NULL));
}

static void (*const calls[])(void) = {make_node, make_instances, add_instances, make_shape,    make_image,
                                      make_mesh, use_node,       use_hierarchy, use_instances, simplify_mesh,
                                      use_image, use_camera,     use_batches};
const call_list scene_calls = {calls, DIO_COUNT_OF(calls), 5};
