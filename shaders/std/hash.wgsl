// Random numbers that depend only on their seeds, and are the same on every GPU.

// Wellons's "lowbias32".
export fn hashU32(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
export fn pcg2d(value: vec2u) -> vec2u {
    var v = value * 1664525u + 1013904223u;
    for (var i = 0; i < 2; i++) {
        v.x += v.y * 1664525u;
        v.y += v.x * 1664525u;
        v ^= v >> vec2u(16u);
    }
    return v;
}

fn stir(given: vec3u) -> vec3u {
    var v = given;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v ^ (v >> vec3u(16u));
}

// From the same paper, but with the high bits folded into the low ones at the end too.
export fn pcg3d(value: vec3u) -> vec3u {
    return stir(stir(value * 1664525u + 1013904223u));
}

// From 0 to below 1, by the top 24 bits.
export fn unitFloat(hash: u32) -> f32 {
    return f32(hash >> 8u) / 16777216.0;
}

// From 0 to below 1, by the seed's bits. So 0 and -0 differ.
export fn hash1(seed: f32) -> f32 {
    return unitFloat(hashU32(bitcast<u32>(seed)));
}

export fn hash2(seed: vec2f) -> vec2f {
    let bits = pcg2d(bitcast<vec2u>(seed));
    return vec2f(unitFloat(bits.x), unitFloat(bits.y));
}

export fn hash3(seed: vec3f) -> vec3f {
    let bits = pcg3d(bitcast<vec3u>(seed));
    return vec3f(unitFloat(bits.x), unitFloat(bits.y), unitFloat(bits.z));
}
