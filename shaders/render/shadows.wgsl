// The shadows of directional, point and spot lights (src/render/view/shadow_plan.h).
import { LitPoint } from "./lit_point";
import { filterSunShadow, NO_PENUMBRA } from "./penumbra";
import { covers, filterShadow, project, shadowAtlas, ShadowMap, shadowSampler } from "./shadow_filter";
import { renderFloats, renderWords } from "./tables";
import { isSun, view } from "./view";
import { HAS_SUN } from "variant";

const SHADOW_TEXELS = 6u;
const CUBE_FACES = 6u; // a directional light has fewer maps

fn readShadowMap(texel: u32) -> ShadowMap {
    let toAtlas = mat4x4f(renderFloats(texel), renderFloats(texel + 1u), renderFloats(texel + 2u), renderFloats(texel + 3u));
    let sizes = renderFloats(texel + 5u);
    return ShadowMap(toAtlas, renderFloats(texel + 4u), sizes.xy, sizes.z);
}

// A directional light's shadows fade over the last fifth of their reach, so that they do not end at a line.
fn strengthAt(position: vec3f) -> f32 {
    let share = dot(position, view.forward) / max(view.shadowDistance, 1e-30);
    return select(1.0, 1.0 - smoothstep(0.8, 1.0, share), view.shadowDistance > 0.0);
}

// The faces look along +X, -X, +Y, -Y, +Z and -Z.
fn cubeFace(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(direction[axis] < 0.0);
}

// Which of a light's maps to read, or their count if none. Of cascades it is the finest that covers the point. The words
// say whether the light is directional, the first texel of its maps, and their count.
fn mapFor(words: vec4u, position: vec3f, toLight: vec3f) -> u32 {
    let isCube = words.z == CUBE_FACES;
    var index = select(0u, cubeFace(-toLight), isCube);
    while index < words.z && !isCube && !covers(readShadowMap(words.y + index * SHADOW_TEXELS), position) {
        index++;
    }
    return index;
}

// As shadowAt, for a point on no surface, in one tap.
export fn shadowInAir(light: u32, position: vec3f, toLight: vec3f) -> f32 {
    let words = renderWords(light + 3u);
    let index = mapFor(words, position, toLight);
    if index == words.z {
        return 1.0;
    }
    let place = project(readShadowMap(words.y + index * SHADOW_TEXELS), position);
    let arriving = textureSampleCompareLevel(shadowAtlas, shadowSampler, place.xy, clamp(place.z, 1e-6, 1.0));
    return mix(1.0, arriving, select(1.0, strengthAt(position), words.x != 0u));
}

// The fraction that arrives, of the light at that texel of the render's table. The face normal is that of the side which
// the light meets.
export fn shadowAt(light: u32, at: LitPoint, toLight: vec3f) -> f32 {
    let words = renderWords(light + 3u);
    let index = mapFor(words, at.position, toLight);
    if index == words.z {
        return 1.0;
    }
    let map = readShadowMap(words.y + index * SHADOW_TEXELS);
    let normal = at.faceNormal;
    var arriving = NO_PENUMBRA;
    if HAS_SUN && isSun(light) && view.shadowSoftness > 0.0 {
        arriving = filterSunShadow(map, at.position, normal, view.shadowSoftness, view.sunRadius);
    }
    if arriving == NO_PENUMBRA {
        arriving = filterShadow(map, at.position, normal, toLight, view.shadowSoftness);
    }
    let strength = select(1.0, strengthAt(at.position), words.x != 0u);
    return select(mix(1.0, arriving, strength), arriving, strength == 1.0);
}
