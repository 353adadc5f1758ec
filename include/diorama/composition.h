// A scene put together from models: objects with poses and ids, and lights. batch.h draws one. Layer: studio.
//
//     dio_composition room;
//     dio_composition_object chair = dio_composition_object_defaults();
//     chair.model = model;
//     chair.pose[12] = 2; // two units along +X
//     uint32_t id;
//     if (dio_composition_create(&room) || dio_composition_add(room, &chair, &id)) puts(dio_last_error()->message);
//
// A composition borrows its models, and the images of its materials. It can be made on any thread. From its first batch
// on, it counts as one of that device's resources for the rule on threads. docs/datasets.md has examples.
#ifndef DIORAMA_COMPOSITION_H
#define DIORAMA_COMPOSITION_H

#include <diorama/studio.h>

DIO_HANDLE_TYPE(dio_composition);

// One copy of a model. Each comment starts with the default.
typedef struct dio_composition_object {
    size_t struct_size;
    dio_model model;
    const dio_material *material; // NULL. It is copied, and replaces all of the model's own.
    // The identity: from the model to the world, column-major. It may move, turn, scale and mirror. Shear is
    // DIO_SPATIAL_SHEAR, and a scale of 0 DIO_SPATIAL_SINGULAR.
    double pose[16];
    double time;             // 0: into the animation. Each view adds its own time to this.
    uint32_t id;             // 0, one more than the greatest so far. It is unique, and is what its pixels hold.
    uint32_t scene, variant; // DIO_NO_INDEX, the file's choice
    uint32_t animation;      // DIO_NO_INDEX, at rest
    bool loop;               // false: past the animation's end, the last key holds
    bool visible;            // true. A hidden object has no pixels, casts no shadow and gives no light.
    bool reserved[6];
} dio_composition_object;
DIO_DEFAULTS(dio_composition_object, dio_composition_object);

// It starts with no objects and no lights, and touches no device.
DIO_API dio_status dio_composition_create(dio_composition *out);

// Releases what studios hold of it. Its batches then fail with DIO_HANDLE.
DIO_API void dio_composition_destroy(dio_composition composition);

// Objects keep the order in which they were added. Copies of one model share its memory. `out_id` may be NULL.
DIO_API dio_status dio_composition_add(dio_composition composition, const dio_composition_object *object,
                                       uint32_t *out_id);

// Replaces the object that has `object->id`. An id that no object has is DIO_ARGUMENT, here and below.
DIO_API dio_status dio_composition_set(dio_composition composition, const dio_composition_object *object);

// Takes the object out. The others keep their ids.
DIO_API dio_status dio_composition_remove(dio_composition composition, uint32_t id);

// Replaces the lights that shine beside the models' own. They are on even where a shot turns its `lights` off.
DIO_API dio_status dio_composition_set_lights(dio_composition composition, const dio_light *lights, size_t count,
                                              size_t stride);

// The tightest box in the world round one object, or with an `id` of 0 round all, for a view at `time`. With nothing
// to show, each minimum is above its maximum.
DIO_API dio_status dio_composition_get_bounds(dio_composition composition, uint32_t id, double time, dio_dvec3 *out_min,
                                              dio_dvec3 *out_max);

// The view that the shot's camera fields give: by default, one that the objects fill. `shot` may be NULL, and `out`
// starts from dio_shot_view_defaults().
DIO_API dio_status dio_composition_frame(dio_composition composition, const dio_shot *shot, dio_shot_view *out);

// A new model of one mesh, which is copied. A NULL `material` is none, which the built-in light shows in grey.
// `origin` is added to the mesh's positions in double precision, which a survey far from zero needs.
DIO_API dio_status dio_model_from_mesh(dio_mesh mesh, const dio_material *material, dio_dvec3 origin, dio_model *out);

#endif
