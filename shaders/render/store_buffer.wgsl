// The store's table, where it is a buffer.

@group(0) @binding(63) var<storage> storeTable: array<vec4u>;

export fn readStoreTable(texel: u32) -> vec4u {
    return storeTable[texel];
}
