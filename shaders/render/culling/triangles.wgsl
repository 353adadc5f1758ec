// Lists the triangles that can be seen at a pixel's centre (src/render/passes/culling/triangles.c), after Wihlidal,
// "Optimizing the Graphics Pipeline with Compute", GDC 2016. Prefix sums keep the triangles in their order.
import { columnsIn, isDrawn, isSmall, mayCover, spanOf, surelyCovers, surelyFacesAway } from "./coverage";
import { Arguments, BLOCK_SIZE, BLOCK_WORDS } from "./layout";
import { groupOf, groups, project, Projected, run, triangleIn } from "./triangle_cells";

struct Block {
    mask: array<u32, BLOCK_WORDS>,
    start: u32, // in the list of triangles; until that is found, the number that it keeps
}

@group(0) @binding(5) var<storage, read_write> blocks: array<Block>;
@group(0) @binding(6) var<storage, read_write> arguments: array<Arguments>;
@group(0) @binding(7) var<storage, read_write> corners: array<u32>;
// For each pixel, a nearness that what is drawn there will reach. Positive floats are in the order of their bits.
@group(0) @binding(8) var<storage, read_write> nearest: array<atomic<u32>>;

var<workgroup> mask: array<atomic<u32>, BLOCK_WORDS>;
var<workgroup> totals: array<u32, BLOCK_SIZE>;

fn indexOf(pixel: vec2f) -> u32 {
    return u32(pixel.y) * u32(run.size.x) + u32(pixel.x);
}

fn mark(triangle: Projected) {
    let span = spanOf(triangle.outline, run.size);
    let isUnclipped = all(triangle.isAhead) && triangle.nearness.x > 0.0 && triangle.nearness.y < 1.0;
    if !isUnclipped || !isSmall(span) || !isDrawn(triangle.outline) {
        return;
    }
    let edges = surelyCovers(triangle.outline, span);
    for (var y = span.low.y; y <= span.high.y; y += 1.0) {
        let columns = columnsIn(edges, span, y);
        for (var x = columns.x; x <= columns.y; x += 1.0) {
            atomicMax(&nearest[indexOf(vec2f(x, y))], bitcast<u32>(triangle.nearness.x));
        }
    }
}

// A workgroup for each block of the run, and a thread for each cell.
@compute @workgroup_size(BLOCK_SIZE)
fn markNearest(@builtin(workgroup_id) place: vec3u, @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let block = run.firstBlock + place.y * grid.x + place.x;
    let group = groupOf(block);
    let cell = (block - group.firstBlock) * BLOCK_SIZE + thread;
    if cell < group.cellCount && group.isSolid != 0u {
        mark(project(group, triangleIn(group, cell)));
    }
}

fn isHiddenAt(triangle: Projected, pixel: vec2f) -> bool {
    return run.testsDepth != 0u && triangle.nearness.y < bitcast<f32>(atomicLoad(&nearest[indexOf(pixel)]));
}

fn isKept(triangle: Projected) -> bool {
    if !all(triangle.isAhead) {
        return any(triangle.isAhead);
    }
    let span = spanOf(triangle.outline, run.size);
    if any(span.low > span.high) || surelyFacesAway(triangle.outline) {
        return false;
    }
    if !isSmall(span) {
        return true;
    }
    let edges = mayCover(triangle.outline, span);
    for (var y = span.low.y; y <= span.high.y; y += 1.0) {
        let columns = columnsIn(edges, span, y);
        for (var x = columns.x; x <= columns.y; x += 1.0) {
            if !isHiddenAt(triangle, vec2f(x, y)) {
                return true;
            }
        }
    }
    return false;
}

// As markNearest.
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
    if cell < group.cellCount && isKept(project(group, triangleIn(group, cell))) {
        atomicOr(&mask[thread / 32u], 1u << (thread % 32u));
    }
    workgroupBarrier();
    if thread < BLOCK_WORDS {
        blocks[block].mask[thread] = atomicLoad(&mask[thread]);
    }
    if thread == 0u {
        var count = 0u;
        for (var word = 0u; word < BLOCK_WORDS; word++) {
            count += countOneBits(atomicLoad(&mask[word]));
        }
        blocks[block].start = count;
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
        total += blocks[block].start;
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
        let count = blocks[block].start;
        blocks[block].start = firstBlock * BLOCK_SIZE + before;
        before += count;
    }
}

// As markNearest.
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
    // A merged group has one item and no first vertex, so its indices are listed as they are.
    let listed = (triangle.vertices - group.batch.firstVertex) | vec3u(triangle.item << group.batch.vertexBits);
    corners[first] = listed.x;
    corners[first + 1u] = listed.y;
    corners[first + 2u] = listed.z;
}
