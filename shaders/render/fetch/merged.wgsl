// Many small meshes in one draw (src/render/scene/merged.h). An index is an item above the number of one of its mesh's
// vertices.
import { recordWord, recordWorld } from "./records";

const VERTEX_BITS = 12u;
const ROW_WORDS = 20u; // of a dio_instance_row

// For each item, its row and its mesh's first vertex.
@group(1) @binding(3) var<storage, read> mergedItems: array<vec2u>;

export fn itemOf(index: u32) -> u32 {
    return index >> VERTEX_BITS;
}

export fn vertexOf(index: u32) -> u32 {
    return mergedItems[itemOf(index)].y + (index & ((1u << VERTEX_BITS) - 1u));
}

export fn wordOf(item: u32, word: u32) -> u32 {
    return recordWord(mergedItems[item].x * ROW_WORDS + word);
}

export fn worldOf(item: u32) -> mat4x4f {
    return recordWorld(mergedItems[item].x * ROW_WORDS);
}
