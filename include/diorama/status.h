// Every status that a call can return. Layer: base.
#ifndef DIORAMA_STATUS_H
#define DIORAMA_STATUS_H

// X(name, value, code, usual fix). A value never changes once released; each layer has its own hundred.
// clang-format off
#define DIO_STATUS_LIST(X) \
    X(OK, 0, "OK", "") \
    /* base */ \
    X(ARGUMENT, 1, "ARGUMENT", "Pass a value that the function's documentation allows.") \
    X(OPTIONS, 2, "OPTIONS", "Start the struct from its dio_..._defaults() function, then change fields.") \
    X(HANDLE, 3, "HANDLE", "Pass a live handle from the matching create call.") \
    X(OUT_OF_MEMORY, 4, "OUT-OF-MEMORY", "Free memory, or ask for less.") \
    X(LIMIT, 5, "LIMIT", "Use a smaller input, or raise the limit where it is an option.") \
    X(IO, 6, "IO", "Check the path, its permissions and the free space.") \
    X(STATE, 7, "STATE", "Make the call at the point that its documentation names.") \
    X(UNSUPPORTED, 8, "UNSUPPORTED", "Ask what is available first, and use something that is.") \
    /* scene */ \
    X(SCENE_VALUE, 100, "SCENE-VALUE", "Pass finite numbers, an affine matrix and a quaternion that is not zero.") \
    X(SCENE_CYCLE, 101, "SCENE-CYCLE", "Detach the node from that chain of ancestors first, or add another node.") \
    X(SPATIAL_SINGULAR, 102, "SPATIAL-SINGULAR", "Look for a zero scale or a collapsed axis in the matrix or its parents.") \
    X(SPATIAL_SHEAR, 103, "SPATIAL-SHEAR", "Keep it as a matrix, or scale its rotated ancestors uniformly.") \
    X(SPATIAL_PARENT, 104, "SPATIAL-PARENT", "Give each row its parent's row number, or -1 for a root.") \
    X(SPATIAL_CYCLE, 105, "SPATIAL-CYCLE", "Change a parent so that every row leads to a root.") \
    X(SPATIAL_ORDER, 106, "SPATIAL-ORDER", "Create the hierarchy again, then evaluate it in full.") \
    X(SPATIAL_SIZE, 107, "SPATIAL-SIZE", "Size every array from dio_hierarchy_size.") \
    X(SPATIAL_ALIAS, 108, "SPATIAL-ALIAS", "Give each output memory of its own.") \
    X(INSTANCE_ATTRIBUTE, 109, "INSTANCE-ATTRIBUTE", "Use the declared names; a default makes an attribute optional.") \
    X(INSTANCE_VALUE, 110, "INSTANCE-VALUE", "Pass finite numbers that fit the format, and affine matrices.") \
    X(INSTANCE_HANDLE, 111, "INSTANCE-HANDLE", "Pass an id that this collection gave out and has not removed.") \
    X(INSTANCE_BOUND, 112, "INSTANCE-BOUND", "Call dio_instances_unbind_world first.") \
    X(INSTANCE_CAPACITY, 113, "INSTANCE-CAPACITY", "Make room with dio_instances_grow, up to DIO_MAX_INSTANCES.") \
    X(INSTANCE_EXHAUSTED, 114, "INSTANCE-EXHAUSTED", "Restart the process; all collections share the counter.") \
    X(INSTANCE_RANGE, 115, "INSTANCE-RANGE", "Name each id once, with a row for each, and only live slots.") \
    X(INSTANCE_SOURCE, 116, "INSTANCE-SOURCE", "Mend the source, drop this frame, and sync again.") \
    X(INSTANCE_REENTRANT, 117, "INSTANCE-REENTRANT", "Only read in the callback; make the call before or after.") \
    X(CAMERA_VALUE, 118, "CAMERA-VALUE", "Pass a number in the range that the message names.") \
    X(CAMERA_ALIAS, 119, "CAMERA-ALIAS", "Keep the current rig and its goal in separate variables.") \
    X(MESH_INVALID, 120, "MESH-INVALID", "Pass finite numbers, and indices below vertex_count.") \
    X(CORE_INVALID_USAGE, 121, "CORE-INVALID-USAGE", "Pass a value in the range that the message names.") \
    /* wgsl */ \
    X(WGSL_SYNTAX, 200, "WGSL-SYNTAX", "Correct the shader at the file and line in the path.") \
    X(WGSL_IMPORT, 201, "WGSL-IMPORT", "Import a name that the module exports, by a path relative to the importer.") \
    X(WGSL_COMPILE, 202, "WGSL-COMPILE", "Correct the shader at the file and line in the path.") \
    X(RING1_UNSUPPORTED, 203, "RING1-UNSUPPORTED", "Use the name of the shader's variable, such as camera.") \
    X(SET_VALUE_INVALID, 204, "SET-VALUE-INVALID", "Pass what the shader declares; a mat4x4f takes 16 floats.") \
    /* image */ \
    X(IMAGE_INVALID, 300, "IMAGE-INVALID", "Save the picture again; the file is damaged or cut short.") \
    /* gpu */ \
    X(GPU_UNAVAILABLE, 400, "GPU-UNAVAILABLE", "Install a Vulkan driver; Mesa's lavapipe needs no GPU.") \
    X(GPU_DISPOSED, 401, "GPU-DISPOSED", "Create another device, and its objects again.") \
    X(GPU_FOREIGN, 402, "GPU-FOREIGN", "Pass the device that dio_gpu_create gave, and objects made from it.") \
    X(GPU_LOST, 403, "GPU-LOST", "Destroy the device, then create another and its objects again.") \
    X(GPU_VALIDATION, 404, "GPU-VALIDATION", "Change what the message names; the next frame starts afresh.") \
    X(SHADER_ENTRY, 405, "SHADER-ENTRY", "Give the shader an entry point of that stage, or name one that it has.") \
    X(SHADER_CONSTANT, 406, "SHADER-CONSTANT", "Give a finite value to each override that has no default, by its name.") \
    X(R1_BINDING_NEVER_SET, 407, "R1-BINDING-NEVER-SET", "Set the binding by its name before the first draw.") \
    X(R1_OWNERSHIP_FLIP, 408, "R1-OWNERSHIP-FLIP", "Keep to values, or to a buffer, for this binding of this draw.") \
    X(R1_DRAW_COUNT, 409, "R1-DRAW-COUNT", "Pass the count that dio_bridge_publish gave, or one that the streams hold.") \
    X(R3_BUNDLE_STALE, 410, "R3-BUNDLE-STALE", "Record a new bundle, then destroy this one.") \
    X(BUNDLE_DISPOSED, 411, "BUNDLE-DISPOSED", "Record a new bundle.") \
    X(BINDING_CONFLICT, 412, "BINDING-CONFLICT", "Draw to one texture and sample another, or copy it first.") \
    X(TARGET_MISMATCH, 413, "TARGET-MISMATCH", "Use a target whose formats and sample count suit the draw or bundle.") \
    X(INDIRECT_INVALID, 414, "INDIRECT-INVALID", "Pass a DIO_BUFFER_INDIRECT buffer that holds the counts, and no counts of your own.") \
    X(MESH_LAYOUT_INVALID, 415, "MESH-LAYOUT-INVALID", "Describe each attribute once, aligned and within its stream's stride.") \
    X(MESH_RANGE_INVALID, 416, "MESH-RANGE-INVALID", "Keep the range within the geometry: indices if it has them, else vertices.") \
    X(MESH_ATTRIBUTE_UNMATCHED, 417, "MESH-ATTRIBUTE-UNMATCHED", "Declare the attribute as a vertex input, in every shader drawn with the geometry.") \
    X(MESH_INPUT_MISSING, 418, "MESH-INPUT-MISSING", "Remove the input, or use a geometry that provides it.") \
    X(MESH_FORMAT_MISMATCH, 419, "MESH-FORMAT-MISMATCH", "Read float formats as f32, sint as i32 and uint as u32.") \
    X(MESH_LOCATION_CONFLICT, 420, "MESH-LOCATION-CONFLICT", "Give each input a location of its own; a mesh's are 0, 1 and 2.") \
    X(INSTANCE_LAYOUT, 421, "INSTANCE-LAYOUT", "Use a live vertex-only mesh of this device, rename or narrow attributes, or split the collection.") \
    X(INSTANCE_DESTROYED, 422, "INSTANCE-DESTROYED", "Create a new bridge on a live mesh, then its draws and bundles again.") \
    /* render */ \
    X(RENDER_VALUE, 500, "RENDER-VALUE", "Give the field a finite value in the range that its header states.") \
    X(RENDER_ID, 501, "RENDER-ID", "Give each surface, and each distinct material, an id of its own.") \
    /* model */ \
    X(GLTF_INVALID, 600, "GLTF-INVALID", "Export the model again, or mend the property at the path.") \
    X(GLTF_UNSUPPORTED, 601, "GLTF-UNSUPPORTED", "Export the model as glTF 2.0, without that extension.") \
    X(GLTF_URI, 602, "GLTF-URI", "Put the file in the model's folder, or name a wider root.") \
    X(GLTF_NOT_FOUND, 603, "GLTF-NOT-FOUND", "Use one of the model's own names, in the same case.") \
    X(MODEL_INVALID, 604, "MODEL-INVALID", "Export the model again, or mend the part that the message names.") \
    /* canvas */ \
    X(FONT_INVALID, 800, "FONT-INVALID", "Use a .ttf, .otf or .ttc file that has outlines.") \
    /* window */ \
    X(WINDOW_UNAVAILABLE, 700, "WINDOW-UNAVAILABLE", "Run under a display server, or draw to an offscreen target.")

#define DIO_STATUS_ENUMERATOR(name, value, code, fix) DIO_##name = (value),
// DIO_OK is zero, so `if (dio_frame_submit(frame))` tests for failure.
typedef enum dio_status { DIO_STATUS_LIST(DIO_STATUS_ENUMERATOR) } dio_status;
#undef DIO_STATUS_ENUMERATOR
// clang-format on

#endif
