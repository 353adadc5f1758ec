// The store's table, where it is a texture.
import { placeOf } from "./table_layout";

@group(0) @binding(1) var storeTable: texture_2d<u32>;

export fn readStoreTable(texel: u32) -> vec4u {
    return textureLoad(storeTable, placeOf(texel), 0);
}
