// Any material's maps, each a rectangle in a layer of one of a few arrays (src/render/scene/rays/maps.c). A path reads
// only the full-size picture, since the samples of a pixel do the filtering.
import { locateMap, unpremultiplied, wrapped } from "diorama/render/material_row";
import { Instance, isSet, records } from "./scene";
import { IS_DIRECT, MAP_ARRAYS } from "variant";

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

// With IS_DIRECT: how far both sets of coordinates move from one pixel to the next, across and down.
export var<private> uvSteps: mat2x4f;

fn sampleOneOfFour(which: u32, uv: vec2f, layer: u32, mip: f32, a: texture_2d_array<f32>, b: texture_2d_array<f32>,
    c: texture_2d_array<f32>, d: texture_2d_array<f32>) -> vec4f {
    switch which & 3u {
        case 0u: { return textureSampleLevel(a, mapSampler, uv, layer, mip); }
        case 1u: { return textureSampleLevel(b, mapSampler, uv, layer, mip); }
        case 2u: { return textureSampleLevel(c, mapSampler, uv, layer, mip); }
        default: { return textureSampleLevel(d, mapSampler, uv, layer, mip); }
    }
}

fn sampleArray(which: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f {
    if MAP_ARRAYS > 8u && which >= 8u {
        return sampleOneOfFour(which, uv, layer, mip, maps8, maps9, maps10, maps10);
    }
    if MAP_ARRAYS > 4u && which >= 4u {
        return sampleOneOfFour(which, uv, layer, mip, maps4, maps5, maps6, maps7);
    }
    return sampleOneOfFour(which, uv, layer, mip, maps0, maps1, maps2, maps3);
}

// A bit for each slot that has a map.
export fn mapsOf(instance: Instance) -> u32 {
    if MAP_ARRAYS == 0u {
        return 0u;
    }
    return records[instance.mapsRecord].x;
}

fn halves(word: u32) -> vec2f {
    return vec2f(vec2u(word & 0xffffu, word >> 16u));
}

// An atlas holds a long, thin map as strips side by side, each 2 ^ stripBits texels long (src/render/scene/rays/atlas.h).
fn folded(texel: vec2f, size: vec2f, stripBits: u32) -> vec2f {
    let stripLength = f32(1u << stripBits);
    let strip = floor(min(texel - 0.5, size - 1.0) / stripLength);
    return texel - strip * stripLength + strip.yx * (size + 1.0);
}

// From the steps in texels. One tap cannot be anisotropic, so it takes the mip whose texels have the pixel's area.
// Akenine-Möller et al., "Texture Level of Detail Strategies for Real-Time Ray Tracing", Ray Tracing Gems 2019.
fn mipFor(across: vec2f, down: vec2f) -> f32 {
    return 0.5 * log2(clamp(abs(across.x * down.y - across.y * down.x), 1.0, 1e12));
}

// White where there is no such map. `offset` is in texels.
export fn sampleMap(instance: Instance, slot: u32, uvs: vec4f, offset: vec2f) -> vec4f {
    let maps = mapsOf(instance);
    if !isSet(maps, 1u << slot) {
        return vec4f(1.0);
    }
    let place = records[instance.mapsRecord + 1u + countOneBits(maps & ((1u << slot) - 1u))];
    var at = locateMap(instance.materialTexel, slot, uvs);
    var mip = 0.0;
    if IS_DIRECT && at.hasMips {
        mip = mipFor((locateMap(instance.materialTexel, slot, uvs + uvSteps[0]).uv - at.uv) * at.size,
            (locateMap(instance.materialTexel, slot, uvs + uvSteps[1]).uv - at.uv) * at.size);
    }
    at.uv += offset / at.size;
    let layerSize = halves(place.z) + 1.0;
    let size = layerSize * at.extent;
    if IS_DIRECT {
        at.size = max(at.size * exp2(-ceil(mip)), vec2f(1.0)); // a clamped map stops half of the mip's texel short
    }
    var texel = fract(wrapped(at)) * size;
    texel = select(texel, floor(texel) + 0.5, at.isNearest);
    // The first row and column come again after the last, by a copy or else by the sampler.
    texel = select(texel, texel + size, texel < vec2f(0.5));
    let inArray = halves(place.y) + folded(texel, layerSize, (place.x >> 8u) & 31u);
    return unpremultiplied(at, sampleArray(place.x & 0xffu, inArray / (halves(place.w) + 1.0), place.x >> 16u, mip));
}
