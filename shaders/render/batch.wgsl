// What is the same for one draw (src/render/draw/fetch.h).

export struct Batch {
    offset: vec3f, // the surface's origin less the eye
    onlyHandedness: f32, // 1 or -1 leaves out the instances of the other handedness; 0 draws all
    hookValues: vec4f,
    materialTexel: u32, // rows have their own of these two
    surfaceNumber: u32, // from 1
    poseTexel: u32,
    poseStride: u32,
    morphTexel: u32,
    morphCount: u32,
    morphChannels: u32,
    jointCount: u32,
    firstVertex: u32,
    vertexCount: u32,
    receivesShadows: u32,
    firstRecord: u32, // for culled instances: in a buffer, in records and words; in the render's table, in texels
    recordSize: u32,
    vertexBits: u32, // for culled triangles: enough to number the mesh's vertices
}

export @group(1) @binding(0) var<uniform> batch: Batch;

// Which instance a vertex or fragment belongs to.
export struct Identity {
    materialTexel: u32,
    surface: u32,
    instance: u32,
    pickId: u32,
}

export struct Influences {
    joints: vec4u,
    weights: vec4f,
}
