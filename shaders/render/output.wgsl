// From linear radiance over nothing to the caller's target: backdrop, exposure, tone map and encoding. Samples of a
// still are averaged after the tone map and the encoding, as a large picture is shrunk: an edge against a bright light
// is as smooth as any other, and thin dark lines keep their weight.
import { Environment, environmentRadiance, equirectangularRadiance } from "diorama/pbr/environment";
import { decode, encode, toneMap } from "diorama/pbr/output";

const SKY_NONE = 0u;
const SKY_PANORAMA = 1u;

// As dio_output_uniform.
struct Output {
    rays: mat3x4f,
    litBackground: vec4f, // these two are premultiplied; the first is tone-mapped and the second is not
    exactBackground: vec4f,
    environment: vec4f, // as in view.wgsl
    sky: u32,
    exposure: f32,
    toneMap: u32,
    encoding: u32,
    sampleWeight: f32, // of this sample in the mean so far
    isStraight: u32,
    keepsEmptyPixels: u32,
    bloom: f32,
}

@group(0) @binding(0) var<uniform> output: Output;
@group(0) @binding(1) var radiance: texture_2d<f32>;
@group(0) @binding(2) var history: texture_2d<f32>;
@group(0) @binding(3) var depth: texture_2d<f32>;
@group(0) @binding(4) var panorama: texture_2d<f32>;
@group(0) @binding(5) var specularCube: texture_cube<f32>;
@group(0) @binding(6) var skySampler: sampler;
@group(0) @binding(7) var glow: texture_2d<f32>;
@group(0) @binding(8) var glowSampler: sampler;

fn backdropAt(uv: vec2f) -> vec4f {
    if output.sky == SKY_NONE {
        return output.litBackground;
    }
    let direction = normalize((output.rays * vec3f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0)).xyz);
    let e = output.environment;
    let environment = Environment(e.x, e.y, e.z, e.w, 0.0);
    if output.sky == SKY_PANORAMA {
        return vec4f(equirectangularRadiance(environment, direction, panorama, skySampler), 1.0);
    }
    return vec4f(environmentRadiance(environment, direction, 0.0, specularCube, skySampler), 1.0);
}

fn straight(color: vec4f) -> vec3f {
    return select(vec3f(0.0), color.rgb / color.a, color.a > 0.0);
}

// Both are premultiplied.
fn shown(light: vec4f) -> vec4f {
    return vec4f(encode(toneMap(straight(light) * output.exposure, output.toneMap), output.encoding), 1.0) * light.a;
}

fn stored(color: vec4f) -> vec4f {
    return vec4f(select(color.rgb, straight(color), output.isStraight != 0u), color.a);
}

// The mean of the samples so far, encoded and premultiplied.
fn displayed(pixel: vec2i, uv: vec2f) -> vec4f {
    var light = textureLoad(radiance, pixel, 0);
    if output.bloom > 0.0 {
        light = mix(light, textureSampleLevel(glow, glowSampler, uv, 0.0), output.bloom);
    }
    light.a = saturate(light.a);
    if light.a < 1.0 {
        light += backdropAt(uv) * (1.0 - light.a);
    }
    if output.sampleWeight == 1.0 {
        return shown(light);
    }
    return mix(textureLoad(history, pixel, 0), shown(light), output.sampleWeight);
}

fn finished(pixel: vec2i, uv: vec2f) -> vec4f {
    var color = displayed(pixel, uv);
    if color.a == 0.0 && output.keepsEmptyPixels != 0u {
        discard;
    }
    if color.a < 1.0 && output.exactBackground.a > 0.0 {
        let light = vec4f(decode(straight(color), output.encoding), 1.0) * color.a;
        let over = light + output.exactBackground * (1.0 - color.a);
        color = vec4f(encode(straight(over), output.encoding), 1.0) * over.a;
    }
    return stored(color);
}

@fragment fn accumulate(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return displayed(vec2i(at.xy), uv);
}

@fragment fn finish(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return finished(vec2i(at.xy), uv);
}

// As finish, for one sample over a lit colour with no bloom. The branches that it lacks cost time even when not taken.
@fragment fn finishPlain(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let light = textureLoad(radiance, vec2i(at.xy), 0);
    let coverage = saturate(light.a);
    return stored(shown(vec4f(light.rgb, coverage) + output.litBackground * (1.0 - coverage)));
}

struct ColorAndDepth {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment fn finishWithDepth(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> ColorAndDepth {
    return ColorAndDepth(finished(vec2i(at.xy), uv), textureLoad(depth, vec2i(at.xy), 0).r);
}
