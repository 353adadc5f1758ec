// The light at a point, for its diffuse and its specular lobe. Each is a share of the open sky's light, which the
// surface computes for itself from the filtered cubes, and a remainder, which may be negative:
//
//     light = skyShare * openSky + remainder
//
// So the open sky is a control variate. A surface with nothing near it has no noise and keeps every detail of its maps,
// and one indoors has nothing of the sky's. Compare Heitz, Hill and McGuire, "Combining Analytic Direct Illumination
// and Stochastic Shadows", I3D 2018.
import { luminance } from "diorama/render/view";

// It is a matrix so that it can be weighed and summed whole. Light is multiplied by the view's light scale.
export alias Light = mat4x4f;
export const DIFFUSE = 0; // the remainder, and in w the sky's share
export const SPECULAR = 1;
// How the diffuse luminance grows as the normal tilts; and in w, the share of the way from the eye to what is reflected
// that lies beyond the surface.
export const SHAPE = 2;
export const NOISE = 3; // the standard deviation of each lobe's luminance in one frame, and how many frames each has

export struct PackedLight {
    lobes: vec4u,
    rest: vec4u,
}

export fn packHalves(first: vec4f, second: vec4f) -> vec4u {
    let a = clamp(first, vec4f(-65000.0), vec4f(65000.0));
    let b = clamp(second, vec4f(-65000.0), vec4f(65000.0));
    return vec4u(pack2x16float(a.xy), pack2x16float(a.zw), pack2x16float(b.xy), pack2x16float(b.zw));
}

export fn unpackHalves(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

export fn packLight(light: Light) -> PackedLight {
    return PackedLight(packHalves(light[0], light[1]), packHalves(light[2], light[3]));
}

export fn unpackLight(packed: PackedLight) -> Light {
    return Light(unpackHalves(packed.lobes.xy), unpackHalves(packed.lobes.zw), unpackHalves(packed.rest.xy),
        unpackHalves(packed.rest.zw));
}

// Of each lobe, at a point with that open sky.
export fn luminances(light: Light, openSky: vec2f) -> vec2f {
    return vec2f(luminance(light[DIFFUSE].rgb), luminance(light[SPECULAR].rgb))
        + vec2f(light[DIFFUSE].w, light[SPECULAR].w) * openSky;
}

// The same matrix with everything of the diffuse lobe multiplied by x, and of the specular lobe by y.
export fn weighed(light: Light, weights: vec2f) -> Light {
    return Light(light[DIFFUSE] * weights.x, light[SPECULAR] * weights.y, light[SHAPE] * weights.xxxy,
        light[NOISE] * weights.xyxy);
}
