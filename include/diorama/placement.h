// One copy of a stage's model that comes and goes: a character, a pickup, a projectile. Layer: model.
//
//     dio_placement guard;
//     dio_placement_create(stage, &guard);
//     dio_placement_set_pose(guard, &pose);
//     ...
//     dio_placement_destroy(guard); // the others keep their handles, their numbers and their motion
//
// A placement counts as part of its stage for the rule on threads, and ends with it. animation.h animates one.
#ifndef DIORAMA_PLACEMENT_H
#define DIORAMA_PLACEMENT_H

#include <diorama/model.h>

DIO_HANDLE_TYPE(dio_placement);

// Adds a placement at the identity and at rest. A stage whose placements all come from here is created with a
// `placement_count` of 0. It then lists its surfaces as hidden ones, so that a renderer can prepare for them.
DIO_API dio_status dio_placement_create(dio_stage stage, dio_placement *out);

// Its number may then go to a later placement. Until it does, calls that name that number alone fail.
DIO_API void dio_placement_destroy(dio_placement placement);

// From a handle to the number that the calls of model.h take, and back. Every placement has a handle, however it was
// made. A dead handle raises no error here, and has a number that every stage refuses.
DIO_API uint32_t dio_placement_number(dio_placement placement);
DIO_API dio_status dio_stage_get_placement(dio_stage stage, uint32_t number, dio_placement *out);

// Where it is in the world. A pose that is not finite is DIO_SCENE_VALUE.
DIO_API dio_status dio_placement_set_pose(dio_placement placement, const dio_dtransform *pose);
DIO_API dio_status dio_placement_get_pose(dio_placement placement, dio_dtransform *out);

// Moves and turns it in its own space, so that a step along +Z goes the way that its +Z points. The step's scale is
// ignored.
DIO_API dio_status dio_placement_move(dio_placement placement, const dio_dtransform *step);

// Puts it where a node of another placement is now, which may be on any stage: a sword in a hand. `offset` is in that
// node's space, or NULL. Call it again after the holder has moved.
DIO_API dio_status dio_placement_snap_to_node(dio_placement placement, dio_placement holder, uint32_t node,
                                              const dio_dtransform *offset);

// A hidden placement is not drawn, lights nothing and meets no ray. Its meshes and maps stay on the GPU: the stage goes
// on listing their surfaces, with `visible` false if nothing else shows them.
DIO_API dio_status dio_placement_set_visible(dio_placement placement, bool visible);

// Gives all of its parts one id, from 1 to INT32_MAX. That is then the `instance` of its picks, of its ray hits and of
// its pixels in the id output. Placements of any stages may share an id, so that a character and what it holds get one
// outline. 0 gives each part its own id back; those are all above INT32_MAX.
DIO_API dio_status dio_placement_set_id(dio_placement placement, uint32_t id);

// Four finite numbers, at first all 0, which the stage's hook reads as `instance.values`.
DIO_API dio_status dio_placement_set_values(dio_placement placement, dio_vec4 values);

// Has every surface of the stage carry a hook (hook.h), which is borrowed. A null one takes it off.
DIO_API dio_status dio_stage_set_hook(dio_stage stage, dio_hook hook);

#endif
