// Finding the lights that may reach a point (src/render/view/lights.h and clusters.h).
import { Light } from "diorama/pbr/lights";
import { renderFloats, renderWord, renderWords } from "./tables";
import { view } from "./view";

const LIGHT_TEXELS = 4u;

// The lights that every point tests, followed by those of one cluster.
export struct LightList {
    count: u32,
    firstWord: u32,
}

export fn lightsNear(pixel: vec2f, position: vec3f) -> LightList {
    let grid = view.clusters;
    if grid.tilePixels == 0u {
        return LightList(view.globalLights, 0u);
    }
    let depth = dot(position, view.forward);
    let measure = select(log2(max(depth, 1e-30)), depth, view.isOrthographic != 0u);
    let slice = clamp(measure * grid.sliceScale + grid.sliceBias, 0.0, f32(grid.size.z - 1u));
    let tile = min(vec2u(pixel) / grid.tilePixels, grid.size.xy - 1u);
    let cluster = (u32(slice) * grid.size.y + tile.y) * grid.size.x + tile.x;
    let first = renderWord(grid.firstTexel, cluster);
    return LightList(view.globalLights + renderWord(grid.firstTexel, cluster + 1u) - first, first);
}

// Where the list's light `i` lies in the table.
export fn lightTexel(list: LightList, i: u32) -> u32 {
    var index = i;
    if i >= view.globalLights {
        index = renderWord(view.clusters.firstTexel, list.firstWord + i - view.globalLights);
    }
    return view.lightTexel + index * LIGHT_TEXELS;
}

// It reads one texel, where the whole light has four.
export fn isInRange(texel: u32, position: vec3f) -> bool {
    let place = renderFloats(texel);
    let offset = place.xyz - position;
    return place.w == 0.0 || dot(offset, offset) < place.w * place.w;
}

export fn readLight(texel: u32) -> Light {
    let place = renderFloats(texel);
    let strength = renderFloats(texel + 1u);
    let aim = renderFloats(texel + 2u);
    return Light(place.xyz, place.w, aim.xyz, renderWords(texel + 3u).x != 0u, strength.rgb, strength.w, aim.w);
}

fn readIfInRange(texel: u32, position: vec3f, out: ptr<function, Light>) -> bool {
    if !isInRange(texel, position) {
        return false;
    }
    *out = readLight(texel);
    return true;
}

// Reads a list's light `i`, which is at `texel`. The first branch shows the compiler that all points read the same
// texels, so that a CPU fetches them once and not for each.
export fn readLightInRange(i: u32, texel: u32, position: vec3f, out: ptr<function, Light>) -> bool {
    if i < view.globalLights {
        return readIfInRange(view.lightTexel + i * LIGHT_TEXELS, position, out);
    }
    return readIfInRange(texel, position, out);
}
