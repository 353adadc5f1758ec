// From a mesh's vertex to what is interpolated: morphing, skinning, the hook, and the instance's placement.
import { batch, Identity } from "./batch";
import { turnDirections } from "./directions";
import { Vertex } from "./hook";
import { blendJoints, MATRIX_TEXELS, morph, readRows } from "./pose";
import { RECORD_TEXELS, renderWords } from "./tables";
import { view } from "./view";
import { finishVertex, turnBillboard } from "surface_steps";
import {
    carryInstance, HAS_EIGHT_JOINTS, HAS_VELOCITY, hookVertex, IS_MORPHED, IS_SKINNED, readIdentity, readInfluences,
    readInstance, readVelocity, readVertex, readVertexIndex, Varyings, VertexInput,
} from "variant";

fn skin(vertex: ptr<function, Vertex>, input: VertexInput, poseTexel: u32) {
    var rows = blendJoints(poseTexel, batch.jointCount, readInfluences(input, 0u));
    if HAS_EIGHT_JOINTS {
        rows += blendJoints(poseTexel, batch.jointCount, readInfluences(input, 1u));
    }
    (*vertex).position = vec4f((*vertex).position, 1.0) * rows;
    _ = turnDirections(vertex, transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz)));
}

// Everything that can change from one render to the next.
struct Moment {
    world: mat4x4f,
    offset: vec3f,
    poseTexel: u32,
    time: f32,
}

struct Placed {
    vertex: Vertex, // with its position relative to the eye, and its directions in world space
    handedness: f32,
    meanScale: f32,
}

fn place(input: VertexInput, identity: Identity, moment: Moment) -> Placed {
    let poseTexel = moment.poseTexel + identity.instance * batch.poseStride;
    var vertex = readVertex(input);
    if IS_MORPHED {
        morph(&vertex, batch, readVertexIndex(input), poseTexel);
    }
    if IS_SKINNED {
        skin(&vertex, input, poseTexel);
    }
    vertex.world = moment.world;
    vertex.instanceIndex = identity.instance;
    vertex.time = moment.time;
    vertex.values = batch.hookValues;
    vertex = hookVertex(vertex, readInstance(input));
    vertex.world = turnBillboard(vertex.world, moment.offset);

    let linear = mat3x3f(vertex.world[0].xyz, vertex.world[1].xyz, vertex.world[2].xyz);
    let handedness = turnDirections(&vertex, linear);
    // The two translations are large and nearly cancel, so they are added first.
    vertex.position = linear * vertex.position + (vertex.world[3].xyz + moment.offset);
    return Placed(vertex, handedness, (length(linear[0]) + length(linear[1]) + length(linear[2])) / 3.0);
}

// From the surface's record (src/render/scene/motion.h). What it has no history of is taken to have stood still.
fn previousMoment(identity: Identity, now: Moment) -> Moment {
    var before = Moment(now.world, now.offset + view.eyeShift, now.poseTexel, view.previousTime);
    if view.hasSurfaceMotion == 0u {
        return before;
    }
    let record = view.recordTexel + identity.surface * RECORD_TEXELS;
    let texels = renderWords(record).zw;
    let rest = renderWords(record + 1u);
    before.offset += bitcast<vec3f>(rest.xyz);
    if identity.instance < rest.w {
        let rows = readRows(texels.x + identity.instance * MATRIX_TEXELS);
        before.world = transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
    }
    if texels.y != 0u {
        before.poseTexel = texels.y;
    }
    return before;
}

export fn placeVertex(input: VertexInput) -> Varyings {
    let identity = readIdentity(input);
    let now = Moment(readVertex(input).world, batch.offset, batch.poseTexel, view.time);
    let placed = place(input, identity, now);
    let vertex = placed.vertex;

    var out: Varyings;
    let isLeftOut = placed.handedness * batch.onlyHandedness < 0.0;
    out.clip = select(view.viewProjection * vec4f(vertex.position, 1.0), vec4f(2.0, 2.0, 2.0, 1.0), isLeftOut);
    out.positionAndScale = vec4f(vertex.position, placed.meanScale);
    out.normal = vertex.normal;
    out.tangent = vertex.tangent;
    out.uvs = vec4f(vertex.uv0, vertex.uv1);
    out.color = vertex.color;
    out.identity = vec4u(identity.materialTexel, identity.surface, identity.instance, identity.pickId);
    if HAS_VELOCITY {
        let travel = readVelocity(input) * (view.time - view.previousTime);
        out.previousPosition = place(input, identity, previousMoment(identity, now)).vertex.position - travel;
    }
    carryInstance(readInstance(input), &out);
    return finishVertex(out, vertex.world);
}
