// From the HDR image's light to what the eye is shown of it.
import { ENCODING_LINEAR, toneMap, TONE_MAP_NEUTRAL, TONE_MAP_NONE, TONE_MAP_REINHARD } from "diorama/pbr/output";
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

// The rest is a form of the light that can be turned back, and whose means look as means on the screen do, so that an
// edge against a bright light comes out smooth: Karis, "High-Quality Temporal Supersampling", SIGGRAPH 2014.
//
// The curve is straight up to a knee, and then bends towards 1. With the knee at 0 it is Reinhard's, and with the toe
// below it is that of Khronos PBR Neutral. A square root stands for the encoding. The value is the distance from white,
// because half floats are finest near 0, and that is where all bright light lies.
const BLACK = 256.0;

fn isForDisplay() -> bool {
    return view.toneMap != TONE_MAP_NONE || view.encoding != ENCODING_LINEAR;
}

// Unlit colours are shown as they are, so for them the curve is all but straight.
fn kneeOf(unlit: f32) -> f32 {
    return select(mix(0.76, 0.98, unlit), 0.0, view.toneMap == TONE_MAP_REINHARD);
}

fn toeOf(unlit: f32) -> f32 {
    return select(0.0, 1.0 - unlit, view.toneMap == TONE_MAP_NEUTRAL);
}

fn withToe(color: vec3f, toe: f32) -> vec3f {
    let least = min(min(color.r, color.g), min(color.b, 0.08));
    return max(color - toe * (least - 6.25 * least * least), vec3f(0.0));
}

fn withoutToe(color: vec3f, toe: f32) -> vec3f {
    let least = min(min(color.r, color.g), min(color.b, 0.08 - 0.04 * toe));
    let before = 2.0 * least / max(1.0 - toe + sqrt((1.0 - toe) * (1.0 - toe) + 25.0 * toe * least), 1e-20);
    return color + before - least;
}

// All three are premultiplied. A picture that is not for display keeps the light itself.
export fn toPerceptual(light: vec4f, unlitShare: f32) -> vec4f {
    let unlit = saturate(unlitShare / max(light.a, 1e-6));
    let color = withToe(max(exposed(light), vec3f(0.0)), toeOf(unlit));
    let knee = kneeOf(unlit);
    let room = 1.0 - knee;
    let belowOne = select(1.0 - color, room * room / (color + room - knee), color > vec3f(knee));
    let curved = select(color, 1.0 - belowOne, color > vec3f(knee));
    let fromWhite = belowOne / (1.0 + sqrt(max(curved, vec3f(0.0)))); // 1 - sqrt(curved)
    return select(light, vec4f(fromWhite * BLACK, 1.0) * saturate(light.a), isForDisplay());
}

export fn fromPerceptual(value: vec4f, unlitShare: f32) -> vec4f {
    let unlit = saturate(unlitShare / max(value.a, 1e-6));
    let knee = kneeOf(unlit);
    let fromWhite = clamp(value.rgb / (max(value.a, 1e-6) * BLACK), vec3f(1e-9), vec3f(1.0));
    let curved = (1.0 - fromWhite) * (1.0 - fromWhite);
    let room = 1.0 - knee;
    let color = select(curved, room * room / (fromWhite * (2.0 - fromWhite)) - room + knee, curved > vec3f(knee));
    let scale = view.lightScale / max(view.exposure, 1e-20);
    let light = min(withoutToe(max(color, vec3f(0.0)), toeOf(unlit)) * scale, vec3f(65000.0));
    return select(value, vec4f(light, 1.0) * value.a, isForDisplay());
}
