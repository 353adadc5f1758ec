// The "map_source" of the rasterisers: the variant says which maps there are, and derivatives choose mips and stand in
// for missing tangents. Call it only in uniform control flow.
import { cutOutSample } from "diorama/render/cut_out";
import { locateMap, MAP_BASE_COLOR, MapPoint, unpremultiplied, wrapped } from "diorama/render/material_row";
import { tangentFrame, tangentFromSteps } from "diorama/render/tangents";
import { view } from "diorama/render/view";
import {
    HAS_TANGENTS, IS_BLENDED, IS_DECAL, IS_MASKED, IS_PREMULTIPLIED, MAPS, PADDED_MAPS, sampleMap, sampleMapGrad,
    WRAPPING_MAPS,
} from "variant";

export struct MapSite {
    materialTexel: u32,
    uvs: vec4f,
    normal: vec3f, // of the front side
    tangent: vec4f,
    side: f32, // -1 on the back
    stepX: vec3f, // from one pixel to the next, at a common scale
    stepY: vec3f,
}

// How a decal's coordinates change from one pixel to the next (decal.wgsl).
export var<private> decalSteps: mat2x2f;

export const SLOTS = MAPS;

export fn hasMap(site: MapSite, slot: u32) -> bool {
    return ((MAPS >> slot) & 1u) != 0u;
}

fn filteredSample(slot: u32, at: MapPoint) -> vec4f {
    let uv = select(at.uv, wrapped(at), ((WRAPPING_MAPS >> slot) & 1u) != 0u);
    let isPadded = ((PADDED_MAPS >> slot) & 1u) != 0u;
    if !isPadded && !IS_DECAL {
        return sampleMap(slot, uv, at.layer, view.lodBias);
    }
    // The coordinates jump where the map repeats, so the mip is chosen from those before wrapping.
    let unwrapped = at.uv * at.extent;
    var steps = mat2x2f(dpdx(unwrapped), dpdy(unwrapped));
    if IS_DECAL {
        steps = mat2x2f(at.extent.x, 0.0, 0.0, at.extent.y) * at.transform * decalSteps;
    }
    return sampleMapGrad(slot, select(uv, fract(uv) * at.extent, isPadded), at.layer, steps * exp2(view.lodBias));
}

// `offset` is in texels.
export fn readMap(site: MapSite, slot: u32, offset: vec2f) -> vec4f {
    var at = locateMap(site.materialTexel, slot, site.uvs);
    at.uv += offset / at.size;
    let filtered = filteredSample(slot, at);
    if IS_MASKED && slot == MAP_BASE_COLOR {
        return cutOutSample(at, filtered);
    }
    return select(filtered, unpremultiplied(at, filtered), IS_BLENDED && !IS_PREMULTIPLIED && slot == MAP_BASE_COLOR);
}

// The unit tangent and bitangent, on the side that is seen.
export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f {
    var tangent = site.tangent;
    if !HAS_TANGENTS {
        let uv = select(site.uvs.xy, locateMap(site.materialTexel, slot, site.uvs).uv, hasMap(site, slot));
        tangent = tangentFromSteps(site.normal, mat2x3f(site.stepX, site.stepY), dpdx(uv), dpdy(uv));
    }
    return tangentFrame(site.normal, tangent) * site.side;
}
