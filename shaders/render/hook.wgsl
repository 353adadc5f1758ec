// What a surface's hook is given (include/diorama/hook.h).

// After morphing and skinning, in the mesh's own space. What the mesh lacks is zero, or white for the colour.
export struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f, // the bitangent is cross(normal, tangent.xyz) * tangent.w
    uv0: vec2f, // (0, 0) is a map's top left corner
    uv1: vec2f,
    color: vec4f,
    world: mat4x4f, // the instance's, relative to the surface's origin; the renderer applies it next

    // Changing these has no effect.
    instanceIndex: u32, // the slot in the collection, or the index of the matrix
    time: f32, // the scene's
    values: vec4f, // the surface's hook_values
}

// The point that a material function is asked about. Its normal is in the Material.
export struct SurfacePoint {
    position: vec3f, // in world space, relative to the surface's origin
    toEye: vec3f, // of unit length
    uv0: vec2f,
    uv1: vec2f,
    isFront: bool, // false on the back of a double-sided surface
    instanceIndex: u32, // these three are as in Vertex
    time: f32,
    values: vec4f,
    screen: vec2f, // in the picture, from (0, 0) at the top left to (1, 1)
    depth: f32, // along the view axis, in world units
}
