// A hand on a turned arm, as nodes, as a flat hierarchy and as an instance. It needs only diorama::scene.
#include "check.h"

#include <diorama/scene.h>

#include <string.h>

// A quarter turn about Y takes +X to -Z, so the hand is at (1, 0, -2).
static const dio_vec3 shoulder = {1, 0, 0}, reach = {2, 0, 0};

static int is_at_the_hand(const dio_mat4 *world) {
    return NEAR(world->m[12], 1) && NEAR(world->m[13], 0) && NEAR(world->m[14], -2);
}

static int with_nodes(dio_quat turn) {
    dio_node arm, hand;
    dio_node_options options = dio_node_defaults();
    options.transform.position = reach;
    TRY(dio_node_create(&options, &hand));
    options.transform.position = shoulder;
    options.transform.quaternion = turn;
    TRY(dio_node_create(&options, &arm));
    TRY(dio_node_add(arm, &hand, 1));

    dio_instances gloves;
    dio_instance glove;
    dio_mat4 world;
    TRY(dio_instances_create(4, DIO_INSTANCE_ATTRIBUTES({"size", DIO_INSTANCE_FLOAT32, NULL}), &gloves));
    TRY(dio_instances_add(gloves, DIO_VALUES(DIO_FLOATS("size", 9)), &glove));
    TRY(dio_instances_bind_node(gloves, glove, hand));
    TRY(dio_instances_sync_worlds(gloves, NULL));
    TRY(dio_instances_get_world(gloves, glove, &world));
    CHECK(is_at_the_hand(&world));

    CHECK(dio_node_add(hand, &arm, 1) == DIO_SCENE_CYCLE);
    CHECK(strcmp(dio_last_error()->code, "SCENE-CYCLE") == 0);
    dio_instances_destroy(gloves);
    dio_node_destroy_tree(arm);
    CHECK(dio_node_get_world_matrix(hand, &world) == DIO_HANDLE);
    return 0;
}

static int with_arrays(dio_quat turn) {
    const int32_t parents[] = {-1, 0};
    const dio_transform poses[] = {{shoulder, turn, {1, 1, 1}}, {reach, {0, 0, 0, 1}, {1, 1, 1}}};
    const dio_transform_arrays columns = dio_transform_arrays_of(poses);
    dio_mat4 locals[2], worlds[2];
    TRY(dio_compose_matrices(&columns, 2, locals, sizeof *locals));

    dio_hierarchy hierarchy;
    dio_hierarchy_arrays arrays = dio_hierarchy_arrays_defaults();
    arrays.count = 2;
    arrays.parents = parents;
    arrays.locals = locals;
    arrays.worlds = worlds;
    TRY(dio_hierarchy_create(parents, 2, &hierarchy));
    TRY(dio_hierarchy_evaluate(hierarchy, &arrays, NULL));
    CHECK(is_at_the_hand(&worlds[1]));
    dio_hierarchy_destroy(hierarchy);
    return 0;
}

int main(void) {
    dio_quat turn = dio_quat_from_euler((dio_vec3){0, (float)dio_deg_to_rad(90), 0});
    return with_nodes(turn) || with_arrays(turn);
}
