// From the HDR image's light to what the eye is shown of it.
import { toneMap, TONE_MAP_NONE } from "diorama/pbr/output";
import { view } from "./view";

// The colour with straight alpha, exposed.
fn exposed(light: vec4f) -> vec3f {
    return select(vec3f(0.0), light.rgb / light.a, light.a > 0.0) * (view.exposure / view.lightScale);
}

// Not yet encoded, with straight alpha. `unlitShare` is premultiplied as the light is, and passes by the tone map.
export fn toneMapped(light: vec4f, unlitShare: f32) -> vec3f {
    let color = exposed(light);
    let mapped = toneMap(color, view.toneMap);
    return select(mapped, mix(mapped, saturate(color), saturate(unlitShare / light.a)), unlitShare > 0.0);
}

// A form of the light that can be turned back, and whose means look as means on the screen do, so that an edge against
// a bright light comes out smooth. It is Reinhard's curve, after Karis, "High-Quality Temporal Supersampling",
// SIGGRAPH 2014, and a square root for the encoding. It runs from 1 for black down to 0, because half floats are finest
// near 0, and that is where all bright light lies. With no tone map it is the light itself. Both are premultiplied.
export fn toPerceptual(light: vec4f) -> vec4f {
    let color = max(exposed(light), vec3f(0.0));
    let fromWhite = 1.0 / ((1.0 + color) * (1.0 + sqrt(color / (1.0 + color)))); // 1 - sqrt(color / (1 + color))
    return select(vec4f(fromWhite, 1.0) * saturate(light.a), light, view.toneMap == TONE_MAP_NONE);
}

export fn fromPerceptual(value: vec4f) -> vec4f {
    let fromWhite = clamp(value.rgb / max(value.a, 1e-6), vec3f(1e-7), vec3f(1.0));
    let color = (1.0 - fromWhite) * (1.0 - fromWhite) / (fromWhite * (2.0 - fromWhite));
    let light = min(color * view.lightScale / max(view.exposure, 1e-20), vec3f(65000.0));
    return select(vec4f(light, 1.0) * value.a, value, view.toneMap == TONE_MAP_NONE);
}
