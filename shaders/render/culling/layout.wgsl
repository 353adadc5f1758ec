// What the culling kernels share (src/render/passes/culling/instances.h). Each instance has a cell, and each surface a group of
// whole blocks of cells.

export const BLOCK_SIZE = 256u;
export const BLOCK_WORDS = 8u; // of a bit for each cell
export const LEVELS = 8u;

export struct Box {
    centre: vec3f,
    scale: f32,
    half: vec3f,
}

export struct Level {
    firstIndex: u32,
    indexCount: u32,
    distance: f32, // from which it will do, for an instance of scale 1
}

export struct Group {
    offset: vec3f, // the surface's origin less the eye
    firstBlock: u32,
    count: u32,
    levelCount: u32,
    levels: array<Level, LEVELS>,
}

export struct Block {
    masks: array<u32, LEVELS * BLOCK_WORDS>, // the cells that are drawn at each level
    starts: array<u32, LEVELS>, // where those go in the list of visible slots
    firstSlot: u32,
}

// The farthest depth in each square of 4, of 16 and of 64 pixels.
export struct Tile {
    fine: array<f32, 256>,
    middle: array<f32, 16>,
    coarse: f32,
}

// Depth as a number that grows with distance.
export fn farness(depth: f32, isReversed: u32) -> f32 {
    return select(depth, -depth, isReversed != 0u);
}

// Of an indexed indirect draw.
export struct Arguments {
    indexCount: u32,
    instanceCount: u32,
    firstIndex: u32,
    baseVertex: u32,
    firstInstance: u32,
}
