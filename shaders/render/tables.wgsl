// The two tables of src/render/store/texel_table.h.
import { readRenderTable, readStoreTable } from "table_sources";

export const RECORD_TEXELS = 2u; // for each surface (src/render/scene/motion.h)

// Materials and morph targets.
export fn storeWords(texel: u32) -> vec4u {
    return readStoreTable(texel);
}

export fn storeFloats(texel: u32) -> vec4f {
    return bitcast<vec4f>(storeWords(texel));
}

// Poses, lights and clusters.
export fn renderWords(texel: u32) -> vec4u {
    return readRenderTable(texel);
}

export fn renderFloats(texel: u32) -> vec4f {
    return bitcast<vec4f>(renderWords(texel));
}

// One word of an array that starts at a texel. It selects, as an index into a vector can cost a trip through memory.
export fn renderWord(firstTexel: u32, index: u32) -> u32 {
    let words = renderWords(firstTexel + (index >> 2u));
    let pair = select(words.xy, words.zw, (index & 2u) != 0u);
    return select(pair.x, pair.y, (index & 1u) != 0u);
}
