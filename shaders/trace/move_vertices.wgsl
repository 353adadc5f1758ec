// Runs a hook's vertex function, for the CPU to build trees of the results (src/render/scene/rays/moved.c).
import { turnDirections } from "diorama/render/directions";
import { Vertex } from "diorama/render/hook";
import { Attributes, hookVertex } from "hooks";

struct Job {
    values: vec4f,
    time: f32,
    count: u32,
}

struct MeshVertex {
    position: vec3f,
    instanceIndex: u32,
    normal: vec3f,
    handedness: f32, // of the instance's matrix
    tangent: vec4f,
    uvs: vec4f,
    color: vec4f,
}

struct Placement {
    world: mat4x4f,
    attributes: Attributes,
}

@group(0) @binding(4) var<uniform> job: Job;
@group(0) @binding(5) var<storage> placements: array<Placement>; // from the first vertex's instance on
@group(0) @binding(6) var<storage> given: array<MeshVertex>;
@group(0) @binding(7) var<storage, read_write> moved: array<MeshVertex>;

// The result is in the frame of dio_frame_of_moved.
@compute @workgroup_size(64) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= job.count {
        return;
    }
    let own = given[thread.x];
    let placement = placements[own.instanceIndex - given[0].instanceIndex];
    var vertex = Vertex(own.position, own.normal, own.tangent, own.uvs.xy, own.uvs.zw, own.color, placement.world,
        own.instanceIndex, job.time, job.values);
    vertex = hookVertex(0u, vertex, placement.attributes);
    let mirror = mat3x3f(own.handedness, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let linear = mirror * mat3x3f(vertex.world[0].xyz, vertex.world[1].xyz, vertex.world[2].xyz);
    _ = turnDirections(&vertex, linear);
    let position = linear * vertex.position + mirror * (vertex.world[3].xyz - placement.world[3].xyz);
    moved[thread.x] = MeshVertex(position, 0u, vertex.normal, 0.0, vertex.tangent, vec4f(vertex.uv0, vertex.uv1), vertex.color);
}
