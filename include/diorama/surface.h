// What a scene is made of: surfaces, lights and a camera, as plain data that names no device. Layer: render.
//
// Each may carry an `origin` in double precision, to which its float positions and matrices are relative. Renderers
// subtract the eye from it before anything is rounded, so a scene far from (0, 0, 0) does not shake.
#ifndef DIORAMA_SURFACE_H
#define DIORAMA_SURFACE_H

#include <diorama/camera.h>
#include <diorama/instances.h>
#include <diorama/material.h>
#include <diorama/mesh.h>

// WGSL of the application's that runs inside the renderer's shader. See hook.h.
DIO_HANDLE_TYPE(dio_hook);

// One mesh with one material, at any number of places. Each comment starts with the default.
typedef struct dio_surface {
    size_t struct_size;
    // 0. What the renderer retains is found again by this id, which must be unique in the scene. A surface with 0 is
    // known by its position in the scene's array.
    uint64_t id;
    dio_mesh mesh;
    const dio_material *material; // NULL, the default material

    // The places: a collection, whose change record then decides what is uploaded, or else finite affine matrices.
    // Mirrored and unmirrored ones may mix. With neither, the surface is not drawn.
    dio_instances instances;
    const dio_mat4 *transforms;
    size_t transform_count;
    // 0: the matrices are read at every render. Otherwise they must not change unless this number or their count does.
    // A version is ignored on a surface that has no id.
    uint64_t transforms_version;
    dio_dvec3 origin;

    // The pose. Joint matrices take the mesh's vertices to the mesh's own space, and must cover every joint that it
    // names; with none, it is drawn unskinned. Morph targets past the last weight have weight 0.
    const dio_mat4 *joints;
    size_t joint_count;
    const float *morph_weights;
    size_t morph_weight_count;

    // NULL. The name of a uint32 attribute of the collection, which the id output then holds in place of the slot.
    const char *id_attribute;
    dio_hook hook;
    dio_vec4 hook_values; // for the hook to use as it likes

    // 0, the scene's. Above 0, the coarsest of the mesh's levels is drawn whose error looks at most this many pixels
    // wide. With `cull_instances` each instance has its own level; without, all have that of the nearest. In a mesh
    // with clusters each has its own, unless the surface is posed, blended or has more than 16 instances.
    float lod_error;

    // false: all instances share the pose. True: the arrays hold one pose for each instance, in order (slot order for a
    // collection), and the counts are those of one pose.
    bool pose_per_instance;
    bool visible;         // true; a hidden surface stays retained and is left out of the statistics
    bool cast_shadows;    // true
    bool receive_shadows; // true
    // false. True makes it a ground that is clear but for the shadows on it, times its material's alpha.
    bool shadows_only;
    // false. True: the path tracer takes the mesh for an exact sphere about its origin, through its farthest vertex,
    // with the coordinates of dio_mesh_sphere and no pose. The other methods draw the mesh.
    bool is_sphere;
    // false: if any instance is in view, all are drawn. True: each is tested, for the camera and for every shadow map,
    // which pays for many that are spread out. The picture is the same. It has no effect under a hook that moves
    // vertices, on billboards, on instances in a buffer, or where blended instances are sorted one by one.
    bool cull_instances;
    // false. True: no camera sees it, but it still casts shadows, passes on light and shows in reflections.
    bool hidden_from_camera;
    // false. True: `mesh` is not read. Each matrix places a cube from -0.5 to 0.5, and the material is projected along
    // its -Z onto the opaque surfaces inside it, blended by its alpha. The maps' top is towards +Y. Later decals cover
    // earlier ones.
    bool is_decal;
    bool no_decals; // false. True: decals do not show on it, as a character that walks over one needs.
    bool reserved[2];

    // NULL. The name of a float32x4 attribute of the collection, which multiplies the base colour as a vertex's does.
    const char *color_attribute;
    const struct dio_particles *particles; // NULL. See particles.h.
} dio_surface;
DIO_DEFAULTS(dio_surface, dio_surface);

typedef enum dio_light_type {
    DIO_LIGHT_DIRECTIONAL, // intensity in lux: at pi, a white matte surface that faces it has radiance 1
    DIO_LIGHT_POINT,       // candela, falling with the square of the distance
    DIO_LIGHT_SPOT,        // candela along the axis
    DIO_LIGHT_AMBIENT,     // radiance from every direction
} dio_light_type;

typedef struct dio_light {
    size_t struct_size;
    dio_dvec3 origin;
    dio_light_type type; // directional
    dio_rgb color;       // white
    float intensity;     // 1
    dio_vec3 position;
    dio_vec3 direction; // (0, 0, -1): the way that the light travels; of any length but 0
    float range;        // 0, no limit; otherwise the light fades to nothing at this distance
    float inner_cone;   // 0: the angle from a spot's axis at which it starts to fade
    float outer_cone;   // pi / 4: where it ends
    bool cast_shadows;  // true, where the scene has shadows on
    uint32_t reserved;
} dio_light;
DIO_DEFAULTS(dio_light, dio_light);

typedef struct dio_camera {
    size_t struct_size;
    dio_dvec3 origin;
    dio_mat4 view;               // identity: affine, from the world (less the origin) to the camera
    dio_mat4 projection;         // identity; perspective or orthographic
    dio_depth_range depth_range; // 0 to 1. The target's depth is written as 0 to 1, or reversed if this is.
    // false. True for one render after the camera has jumped: nothing is carried over from its last picture.
    bool is_cut;
    bool reserved[3];
} dio_camera;
DIO_DEFAULTS(dio_camera, dio_camera);

// These two set a camera's view and a perspective projection in its depth range, and keep its origin, to which the rig
// and the box are relative. `aspect` is width / height. They fail with DIO_CAMERA_VALUE, as camera.h says.
DIO_API dio_status dio_camera_follow_rig(dio_camera *camera, const dio_orbit_rig *rig, const dio_lens *lens,
                                         double aspect);

typedef struct dio_framing_options {
    size_t struct_size;
    double yaw, pitch; // 30 and 25 degrees, in radians: the direction from which the box is seen, as a rig's
    double fov;        // 45 degrees
    double margin;     // 1.1, as in dio_rig_frame
} dio_framing_options;
DIO_DEFAULTS(dio_framing_options, dio_framing);

// Shows the whole of a box of any size that is not empty. The near and far planes fit closely round it.
DIO_API dio_status dio_camera_frame_bounds(dio_camera *camera, dio_bounds bounds, double aspect,
                                           const dio_framing_options *options);

#endif
