// From the blocks' masks to a list of visible slots and the draws' arguments. Prefix sums, unlike atomic counters, keep the
// instances in their order, so the same one of two that touch is seen in every frame.
import { Arguments, Block, BLOCK_SIZE, BLOCK_WORDS, Group, LEVELS } from "./layout";

@group(0) @binding(0) var<storage, read> groups: array<Group>;
@group(0) @binding(1) var<storage, read_write> blocks: array<Block>;
@group(0) @binding(2) var<storage, read_write> arguments: array<Arguments>;
@group(0) @binding(3) var<storage, read_write> visibleSlots: array<u32>;

const PARTS = 32u; // of a group's blocks

var<workgroup> totals: array<u32, LEVELS * PARTS>;

fn countIn(block: u32, level: u32, words: u32) -> u32 {
    var count = 0u;
    for (var word = 0u; word < words; word++) {
        count += countOneBits(blocks[block].masks[level * BLOCK_WORDS + word]);
    }
    return count;
}

fn sumOfTotals(first: u32, end: u32) -> u32 {
    var sum = 0u;
    for (var i = first; i < end; i++) {
        sum += totals[i];
    }
    return sum;
}

// A workgroup for each group, and a thread for each level of each part.
@compute @workgroup_size(LEVELS * PARTS)
fn findStarts(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = place.x;
    let level = thread / PARTS;
    let part = thread % PARTS;
    let blockCount = (groups[group].count + BLOCK_SIZE - 1u) / BLOCK_SIZE;
    let first = groups[group].firstBlock + blockCount * part / PARTS;
    let end = groups[group].firstBlock + blockCount * (part + 1u) / PARTS;
    var total = 0u;
    for (var block = first; block < end; block++) {
        total += countIn(block, level, BLOCK_WORDS);
    }
    totals[thread] = total;
    workgroupBarrier();
    var start = groups[group].firstBlock * BLOCK_SIZE + sumOfTotals(0u, thread);
    if part == 0u {
        let indices = groups[group].levels[level];
        let count = sumOfTotals(thread, thread + PARTS);
        arguments[group * LEVELS + level] = Arguments(indices.indexCount, count, indices.firstIndex, 0u, start);
    }
    for (var block = first; block < end; block++) {
        blocks[block].starts[level] = start;
        start += countIn(block, level, BLOCK_WORDS);
    }
}

// A workgroup for each block, and a thread for each word of its masks.
@compute @workgroup_size(BLOCK_WORDS, LEVELS)
fn listVisible(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let block = place.x;
    var bits = blocks[block].masks[id.y * BLOCK_WORDS + id.x];
    if bits == 0u {
        return;
    }
    for (var item = blocks[block].starts[id.y] + countIn(block, id.y, id.x); bits != 0u; item++) {
        visibleSlots[item] = blocks[block].firstSlot + id.x * 32u + firstTrailingBit(bits);
        bits &= bits - 1u;
    }
}
