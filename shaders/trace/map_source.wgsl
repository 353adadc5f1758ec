// The tracer's "map_source". One loop reads all of a point's maps beforehand, so that the code which picks an array is
// in the kernel once and not once for each slot.
import { locateMap, MAP_BUMP, MAP_LIGHT, MAP_OCCLUSION, MAP_THICKNESS } from "diorama/render/material_row";
import { tangentFrame, tangentFromSteps } from "diorama/render/tangents";
import { Instance, isSet } from "diorama/trace/scene";
import { mapsOf, sampleMap } from "diorama/trace/textures";
import { IS_DIRECT, MAP_ARRAYS } from "variant";

export struct MapSite {
    maps: u32,
    materialTexel: u32,
    normal: vec3f, // of the front side
    tangent: vec4f, // zero if the mesh has none
    side: f32,
    edges: mat2x3f, // of the triangle, at a common scale
    uvEdges: mat2x4f,
}

export const SLOTS = select(0xffffffffu, 0u, MAP_ARRAYS == 0u);

// The bump map's four taps follow the slots that are read.
const FIRST_TAP = 21u;
var<private> fetched: array<vec4f, 25>;

// Returns the slots that were read. Paths find occlusion, thickness and light for themselves.
export fn fetchMaps(instance: Instance, uvs: vec4f) -> u32 {
    let found = select((1u << MAP_OCCLUSION) | (1u << MAP_THICKNESS), 0u, IS_DIRECT) | (1u << MAP_LIGHT);
    let maps = mapsOf(instance) & ~found;
    var left = select(maps, (maps ^ (1u << MAP_BUMP)) | (15u << FIRST_TAP), isSet(maps, 1u << MAP_BUMP));
    for (; left != 0u; left &= left - 1u) {
        let i = firstTrailingBit(left);
        let tap = i - FIRST_TAP;
        let offset = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), isSet(tap, 2u)) * (f32(tap & 1u) - 0.5);
        let isTap = i >= FIRST_TAP;
        fetched[i] = sampleMap(instance, select(i, MAP_BUMP, isTap), uvs, select(vec2f(0.0), offset, isTap));
    }
    return maps;
}

export fn hasMap(site: MapSite, slot: u32) -> bool {
    return isSet(site.maps, 1u << slot);
}

export fn readMap(site: MapSite, slot: u32, offset: vec2f) -> vec4f {
    let tap = 2u * u32(offset.y != 0.0) + u32(offset.x + offset.y > 0.0);
    return fetched[select(slot, FIRST_TAP + tap, slot == MAP_BUMP)];
}

fn uvStep(site: MapSite, slot: u32, uvs: vec4f) -> vec2f {
    if !hasMap(site, slot) {
        return uvs.xy;
    }
    return locateMap(site.materialTexel, slot, uvs).uv - locateMap(site.materialTexel, slot, vec4f(0.0)).uv;
}

// The unit tangent and bitangent, on the side that is seen.
export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f {
    var tangent = site.tangent;
    if tangent.w == 0.0 {
        tangent = tangentFromSteps(site.normal, site.edges, uvStep(site, slot, site.uvEdges[0]),
            uvStep(site, slot, site.uvEdges[1]));
    }
    return tangentFrame(site.normal, tangent) * site.side;
}
