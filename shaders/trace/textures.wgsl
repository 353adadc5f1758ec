// Any material's maps, each a rectangle in a layer of one of a few arrays (src/render/scene/rays/maps.c). A path reads
// only the full-size picture, since the samples of a pixel do the filtering.
import { locateMap, unpremultiplied, wrapped } from "diorama/render/material_row";
import { Instance, isSet, records } from "./scene";
import { IS_DIRECT, MAP_ARRAYS, sampleArray } from "variant";

// With IS_DIRECT: how far both sets of coordinates move from one pixel to the next, across and down.
export var<private> uvSteps: mat2x4f;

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
