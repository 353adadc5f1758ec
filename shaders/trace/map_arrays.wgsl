// The arrays that hold maps. A kernel's variant calls one of the exports, so it binds few more arrays than its scene has.
@group(1) @binding(0) var maps0: texture_2d_array<f32>;
@group(1) @binding(1) var maps1: texture_2d_array<f32>;
@group(1) @binding(2) var maps2: texture_2d_array<f32>;
@group(1) @binding(3) var maps3: texture_2d_array<f32>;
@group(1) @binding(4) var maps4: texture_2d_array<f32>;
@group(1) @binding(5) var maps5: texture_2d_array<f32>;
@group(1) @binding(6) var maps6: texture_2d_array<f32>;
@group(1) @binding(7) var maps7: texture_2d_array<f32>;
@group(1) @binding(8) var maps8: texture_2d_array<f32>;
@group(1) @binding(9) var maps9: texture_2d_array<f32>;
@group(1) @binding(10) var maps10: texture_2d_array<f32>;
@group(1) @binding(11) var mapSampler: sampler;

fn sampleOneOfFour(which: u32, uv: vec2f, layer: u32, mip: f32, a: texture_2d_array<f32>, b: texture_2d_array<f32>,
    c: texture_2d_array<f32>, d: texture_2d_array<f32>) -> vec4f {
    switch which & 3u {
        case 0u: { return textureSampleLevel(a, mapSampler, uv, layer, mip); }
        case 1u: { return textureSampleLevel(b, mapSampler, uv, layer, mip); }
        case 2u: { return textureSampleLevel(c, mapSampler, uv, layer, mip); }
        default: { return textureSampleLevel(d, mapSampler, uv, layer, mip); }
    }
}

export fn sampleOf0(which: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f {
    return vec4f(1.0);
}

export fn sampleOf4(which: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f {
    return sampleOneOfFour(which, uv, layer, mip, maps0, maps1, maps2, maps3);
}

export fn sampleOf8(which: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f {
    if which >= 4u {
        return sampleOneOfFour(which, uv, layer, mip, maps4, maps5, maps6, maps7);
    }
    return sampleOf4(which, uv, layer, mip);
}

export fn sampleOf12(which: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f {
    if which >= 8u {
        return sampleOneOfFour(which, uv, layer, mip, maps8, maps9, maps10, maps10);
    }
    return sampleOf8(which, uv, layer, mip);
}
