// Where triangles fall on the screen (src/render/passes/culling/triangles.c). Each triangle of each instance has a cell, and
// each batch a group of whole blocks of cells.
import { Batch, Influences } from "../batch";
import { Vertex } from "../hook";
import { blendJoints, morph } from "../pose";
import { Outline } from "./coverage";
import { floatsAt, jointsAt } from "../fetch/vertices";
import { itemOf, vertexOf, worldOf } from "../fetch/merged";
import { recordWorld } from "../fetch/records";

const SNAPPING = 1.0 / 128.0; // pixels; rasterisers round positions to 8 bits of a pixel
const ROUNDING = 1e-6; // of a float after a few sums, which a vertex shader may do in another order

export struct Group {
    batch: Batch,
    firstBlock: u32,
    cellCount: u32,
    firstIndex: u32,
    triangleCount: u32, // of one instance
    vertexWords: u32,
    influenceWord: u32, // from which a vertex has nothing but joints and weights
    back: f32, // as in Outline
    isSolid: u32, // each fragment of a triangle that faces the eye is drawn
    isMerged: u32, // its indices are the scene's merged ones, which name their own instances
}

// The blocks of groups that have the same buffers.
export struct Run {
    viewProjection: mat4x4f,
    size: vec2f,
    firstBlock: u32,
    endBlock: u32,
    endGroup: u32,
    isReversed: u32,
    testsDepth: u32,
}

export @group(0) @binding(2) var<uniform> run: Run;
export @group(0) @binding(3) var<storage, read> groups: array<Group>;
@group(0) @binding(4) var<storage, read> indices: array<u32>;

export fn groupOf(block: u32) -> Group {
    var low = 0u;
    var high = run.endGroup;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if groups[middle].firstBlock <= block {
            low = middle;
        } else {
            high = middle;
        }
    }
    return groups[low];
}

export struct Triangle {
    item: u32,
    vertices: vec3u, // in the pool, or merged indices
}

export fn triangleIn(group: Group, cell: u32) -> Triangle {
    let first = group.firstIndex + cell % group.triangleCount * 3u;
    return Triangle(cell / group.triangleCount, vec3u(indices[first], indices[first + 1u], indices[first + 2u]));
}

fn posedPosition(group: Group, item: u32, index: u32) -> vec3f {
    let poseTexel = group.batch.poseTexel + item * group.batch.poseStride;
    let start = index * group.vertexWords;
    var vertex: Vertex;
    vertex.position = floatsAt(start).xyz;
    morph(&vertex, group.batch, index, poseTexel);
    if group.batch.jointCount == 0u {
        return vertex.position;
    }
    var rows: mat3x4f;
    for (var word = start + group.influenceWord; word < start + group.vertexWords; word += 6u) {
        rows += blendJoints(poseTexel, group.batch.jointCount, Influences(jointsAt(word), floatsAt(word + 2u)));
    }
    return vec4f(vertex.position, 1.0) * rows;
}

struct Corner {
    pixel: vec2f,
    margin: f32,
    nearness: vec2f, // as in Projected
    isAhead: bool,
}

fn projectCorner(group: Group, world: mat4x4f, item: u32, index: u32) -> Corner {
    let local = posedPosition(group, item, index);
    let linear = mat3x3f(world[0].xyz, world[1].xyz, world[2].xyz);
    let translation = world[3].xyz + group.batch.offset;
    let m = run.viewProjection;
    let clip = m * vec4f(linear * local + translation, 1.0);
    let reach = max(abs(local), abs(floatsAt(index * group.vertexWords).xyz));
    let terms = mat3x3f(abs(linear[0]), abs(linear[1]), abs(linear[2])) * reach + abs(translation);
    let error = ROUNDING * (mat4x4f(abs(m[0]), abs(m[1]), abs(m[2]), abs(m[3])) * vec4f(terms, 1.0));
    let across = clip.xyz / clip.w;
    let margin = (error.xy + error.w * (abs(across.xy) + 1.0)) / clip.w * run.size / 2.0;
    let nearness = select(1.0 - across.z, across.z, run.isReversed != 0u);
    let depthMargin = (error.z + error.w * (abs(across.z) + abs(nearness))) / clip.w;
    return Corner((across.xy * vec2f(0.5, -0.5) + 0.5) * run.size, SNAPPING + max(margin.x, margin.y),
        nearness + vec2f(-depthMargin, depthMargin), clip.w > 0.0);
}

// Unless every corner is ahead of the eye, the rest means nothing.
export struct Projected {
    isAhead: vec3<bool>,
    outline: Outline,
    nearness: vec2f, // the least and the most, where the far plane is 0 and the near one 1
}

export fn project(group: Group, triangle: Triangle) -> Projected {
    var world: mat4x4f;
    var corners = triangle.vertices;
    if group.isMerged != 0u {
        world = worldOf(itemOf(corners.x));
        corners = vec3u(vertexOf(corners.x), vertexOf(corners.y), vertexOf(corners.z));
    } else {
        world = recordWorld((group.batch.firstRecord + triangle.item) * group.batch.recordSize);
    }
    let a = projectCorner(group, world, triangle.item, corners.x);
    let b = projectCorner(group, world, triangle.item, corners.y);
    let c = projectCorner(group, world, triangle.item, corners.z);
    return Projected(
        vec3(a.isAhead, b.isAhead, c.isAhead),
        Outline(mat3x2f(a.pixel, b.pixel, c.pixel), max(max(a.margin, b.margin), c.margin), group.back),
        vec2f(min(min(a.nearness.x, b.nearness.x), c.nearness.x), max(max(a.nearness.y, b.nearness.y), c.nearness.y)),
    );
}
