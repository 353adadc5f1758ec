// Lists the triangles that can cover a pixel's centre (src/render/culling/triangles.c), after Wihlidal, "Optimizing
// the Graphics Pipeline with Compute", GDC 2016. Each triangle of each instance has a cell, and each batch a group of
// whole blocks of cells. Prefix sums keep the triangles in their order.
import { Batch, Influences } from "../batch";
import { Vertex } from "../hook";
import { blendJoints, morph } from "../pose";
import { mayCover } from "./coverage";
import { floatsAt, jointsAt } from "./in_triangles";
import { Arguments, BLOCK_SIZE, BLOCK_WORDS } from "./layout";
import { recordWorld } from "./records";

const SNAPPING = 1.0 / 128.0; // pixels; rasterisers round positions to 8 bits of a pixel
const ROUNDING = 1e-6; // of a float after a few sums, which a vertex shader may do in another order

struct Group {
    batch: Batch,
    firstBlock: u32,
    cellCount: u32,
    firstIndex: u32,
    triangleCount: u32, // of one instance
    vertexWords: u32,
    influenceWord: u32, // from which a vertex has nothing but joints and weights
    back: f32, // as mayCover takes it
}

struct Block {
    mask: array<u32, BLOCK_WORDS>,
    start: u32, // in the list of triangles
}

// The blocks of groups that have the same buffers.
struct Run {
    viewProjection: mat4x4f,
    size: vec2f,
    firstBlock: u32,
    endBlock: u32,
    endGroup: u32,
}

@group(0) @binding(2) var<uniform> run: Run;
@group(0) @binding(3) var<storage, read> groups: array<Group>;
@group(0) @binding(4) var<storage, read> indices: array<u32>;
@group(0) @binding(5) var<storage, read_write> blocks: array<Block>;
@group(0) @binding(6) var<storage, read_write> arguments: array<Arguments>;
@group(0) @binding(7) var<storage, read_write> corners: array<u32>;

var<workgroup> mask: array<atomic<u32>, BLOCK_WORDS>;
var<workgroup> totals: array<u32, BLOCK_SIZE>;

fn groupOf(block: u32) -> Group {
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

struct Triangle {
    item: u32,
    vertices: vec3u, // in the pool
}

fn triangleIn(group: Group, cell: u32) -> Triangle {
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

// In pixels, then how far out that may be, then clip w.
fn project(group: Group, world: mat4x4f, item: u32, index: u32) -> vec4f {
    let local = posedPosition(group, item, index);
    let linear = mat3x3f(world[0].xyz, world[1].xyz, world[2].xyz);
    let translation = world[3].xyz + group.batch.offset;
    let m = run.viewProjection;
    let clip = m * vec4f(linear * local + translation, 1.0);
    let reach = max(abs(local), abs(floatsAt(index * group.vertexWords).xyz));
    let terms = mat3x3f(abs(linear[0]), abs(linear[1]), abs(linear[2])) * reach + abs(translation);
    let error = ROUNDING * (mat4x4f(abs(m[0]), abs(m[1]), abs(m[2]), abs(m[3])) * vec4f(terms, 1.0));
    let across = clip.xy / clip.w;
    let margin = (error.xy + error.w * (abs(across) + 1.0)) / clip.w * run.size / 2.0;
    return vec4f((across * vec2f(0.5, -0.5) + 0.5) * run.size, SNAPPING + max(margin.x, margin.y), clip.w);
}

fn isKept(group: Group, triangle: Triangle) -> bool {
    let world = recordWorld((group.batch.firstRecord + triangle.item) * group.batch.recordSize);
    let a = project(group, world, triangle.item, triangle.vertices.x);
    let b = project(group, world, triangle.item, triangle.vertices.y);
    let c = project(group, world, triangle.item, triangle.vertices.z);
    let isAhead = vec3f(a.w, b.w, c.w) > vec3f(0.0);
    if !all(isAhead) {
        return any(isAhead);
    }
    return mayCover(mat3x2f(a.xy, b.xy, c.xy), max(max(a.z, b.z), c.z), group.back, run.size);
}

// A workgroup for each block of the run, and a thread for each cell.
@compute @workgroup_size(BLOCK_SIZE)
fn classifyTriangles(@builtin(workgroup_id) place: vec3u, @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let block = run.firstBlock + place.y * grid.x + place.x;
    if block >= run.endBlock {
        return;
    }
    if thread < BLOCK_WORDS {
        atomicStore(&mask[thread], 0u);
    }
    workgroupBarrier();
    let group = groupOf(block);
    let cell = (block - group.firstBlock) * BLOCK_SIZE + thread;
    if cell < group.cellCount && isKept(group, triangleIn(group, cell)) {
        atomicOr(&mask[thread / 32u], 1u << (thread % 32u));
    }
    workgroupBarrier();
    if thread < BLOCK_WORDS {
        blocks[block].mask[thread] = atomicLoad(&mask[thread]);
    }
}

fn countIn(block: u32, words: u32) -> u32 {
    var count = 0u;
    for (var word = 0u; word < words; word++) {
        count += countOneBits(blocks[block].mask[word]);
    }
    return count;
}

// A workgroup for each group, and a thread for each part of its blocks.
@compute @workgroup_size(BLOCK_SIZE)
fn findTriangleStarts(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) thread: u32) {
    let firstBlock = groups[place.x].firstBlock;
    let blockCount = (groups[place.x].cellCount + BLOCK_SIZE - 1u) / BLOCK_SIZE;
    let first = firstBlock + blockCount * thread / BLOCK_SIZE;
    let end = firstBlock + blockCount * (thread + 1u) / BLOCK_SIZE;
    var total = 0u;
    for (var block = first; block < end; block++) {
        total += countIn(block, BLOCK_WORDS);
    }
    totals[thread] = total;
    workgroupBarrier();
    var before = 0u;
    for (var i = 0u; i < thread; i++) {
        before += totals[i];
    }
    if thread == BLOCK_SIZE - 1u {
        arguments[place.x] = Arguments(3u * (before + total), 1u, 3u * firstBlock * BLOCK_SIZE, 0u, 0u);
    }
    for (var block = first; block < end; block++) {
        blocks[block].start = firstBlock * BLOCK_SIZE + before;
        before += countIn(block, BLOCK_WORDS);
    }
}

// As classifyTriangles.
@compute @workgroup_size(BLOCK_SIZE)
fn listTriangles(@builtin(workgroup_id) place: vec3u, @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let block = run.firstBlock + place.y * grid.x + place.x;
    let bit = 1u << (thread % 32u);
    if block >= run.endBlock || (blocks[block].mask[thread / 32u] & bit) == 0u {
        return;
    }
    let group = groupOf(block);
    let triangle = triangleIn(group, (block - group.firstBlock) * BLOCK_SIZE + thread);
    let rank = countIn(block, thread / 32u) + countOneBits(blocks[block].mask[thread / 32u] & (bit - 1u));
    let first = 3u * (blocks[block].start + rank);
    let listed = (triangle.vertices - group.batch.firstVertex) | vec3u(triangle.item << group.batch.vertexBits);
    corners[first] = listed.x;
    corners[first + 1u] = listed.y;
    corners[first + 2u] = listed.z;
}
