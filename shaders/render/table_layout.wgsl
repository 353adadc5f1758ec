// A table that is a texture has rows of 2,048 texels (src/render/store/texel_table.c).

export fn placeOf(texel: u32) -> vec2i {
    return vec2i(i32(texel & 2047u), i32(texel >> 11u));
}
