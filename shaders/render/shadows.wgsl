// The shadows of directional, point and spot lights (src/render/view/shadow_plan.h).
import { LitPoint } from "./lit_point";
import { covers, filterShadow, ShadowMap } from "./shadow_filter";
import { renderFloats, renderWords } from "./tables";
import { view } from "./view";

const SHADOW_TEXELS = 6u;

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

// The fraction that arrives, of the light at that texel of the render's table. The first of its maps that covers the
// point is used, which is the finest cascade or the right face of a cube.
export fn shadowAt(light: u32, at: LitPoint, toLight: vec3f) -> f32 {
    let words = renderWords(light + 3u); // whether it is directional, the first texel of its maps, and their count
    for (var i = 0u; i < words.z; i++) {
        let map = readShadowMap(words.y + i * SHADOW_TEXELS);
        if covers(map, at.position) {
            let normal = faceForward(at.faceNormal, -toLight, at.faceNormal);
            let arriving = filterShadow(map, at.position, normal, view.shadowSoftness);
            let strength = select(1.0, strengthAt(at.position), words.x != 0u);
            return select(mix(1.0, arriving, strength), arriving, strength == 1.0);
        }
    }
    return 1.0;
}
