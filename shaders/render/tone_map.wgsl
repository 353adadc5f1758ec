// From the finished HDR image to the caller's target. The samples of a still are averaged after the tone map and the
// encoding, as a large picture is shrunk: an edge against a bright light is as smooth as any other, and thin dark lines
// keep their weight. Averaging is part of this shader because a pass of its own would double the cost of a sample's end.
import { decode, encode, ENCODING_SRGB } from "diorama/pbr/output";
import { toneMapped } from "./perceptual";
import { linearSampler, view } from "./view";

struct Output {
    flatBackdrop: vec4f, // light that the image does not have yet; premultiplied
    exactBackdrop: vec4f, // a colour that is only encoded; premultiplied
    corner: vec2i, // of the viewport in the target
    sampleWeight: f32, // of this sample in the mean so far
    isStraight: u32, // the target wants straight alpha
    keepsEmptyPixels: u32, // the target has the caller's own picture
    hasUnlit: u32,
    meanEncoding: u32, // in which samples are averaged
    isGraded: u32,
}

@group(1) @binding(0) var<uniform> output: Output;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var unlitShares: texture_2d<f32>;
@group(1) @binding(3) var meanSoFar: texture_2d<f32>;
@group(1) @binding(4) var depth: texture_2d<f32>;
@group(1) @binding(5) var colorTable: texture_2d<f32>;

fn pixelOf(at: vec4f) -> vec2i {
    return vec2i(at.xy) - output.corner;
}

fn straight(color: vec4f) -> vec3f {
    return select(vec3f(0.0), color.rgb / color.a, color.a > 0.0);
}

// include/diorama/color_lut.h has the table's layout.
fn graded(color: vec3f) -> vec3f {
    let size = vec2f(textureDimensions(colorTable));
    let at = saturate(encode(color, ENCODING_SRGB)) * (size.y - 1.0);
    let uv = (vec2f(floor(at.b) * size.y, 0.0) + at.rg + 0.5) / size;
    let below = textureSampleLevel(colorTable, linearSampler, uv, 0.0).rgb;
    let above = textureSampleLevel(colorTable, linearSampler, uv + vec2f(1.0 / size.y, 0.0), 0.0).rgb;
    return decode(mix(below, above, fract(at.b)), ENCODING_SRGB);
}

// This sample, encoded and premultiplied.
fn shown(pixel: vec2i, unlitShare: f32, isGraded: bool) -> vec4f {
    let held = textureLoad(picture, pixel, 0);
    let coverage = saturate(held.a);
    let light = vec4f(held.rgb, coverage) + output.flatBackdrop * (1.0 - coverage);
    var color = toneMapped(light, unlitShare);
    if isGraded {
        color = graded(color);
    }
    return vec4f(encode(color, output.meanEncoding), 1.0) * light.a;
}

fn stored(color: vec4f) -> vec4f {
    return vec4f(select(color.rgb, straight(color), output.isStraight != 0u), color.a);
}

fn meanAt(pixel: vec2i) -> vec4f {
    var unlitShare = 0.0;
    if output.hasUnlit != 0u {
        unlitShare = textureLoad(unlitShares, pixel, 0).r;
    }
    let color = shown(pixel, unlitShare, output.isGraded != 0u);
    if output.sampleWeight == 1.0 {
        return color;
    }
    return mix(textureLoad(meanSoFar, pixel, 0), color, output.sampleWeight);
}

fn finished(pixel: vec2i) -> vec4f {
    var color = meanAt(pixel);
    if color.a == 0.0 && output.keepsEmptyPixels != 0u {
        discard;
    }
    if (color.a < 1.0 && output.exactBackdrop.a > 0.0) || output.meanEncoding != view.encoding {
        let light = vec4f(decode(straight(color), output.meanEncoding), 1.0) * color.a;
        let over = light + output.exactBackdrop * (1.0 - color.a);
        color = vec4f(encode(straight(over), view.encoding), 1.0) * over.a;
    }
    return stored(color);
}

@fragment fn accumulate(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return meanAt(pixelOf(at));
}

@fragment fn finish(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return finished(pixelOf(at));
}

// As finish, for one sample of lit surfaces over a flat backdrop. The branches that it lacks cost time even when they
// are not taken.
@fragment fn finishPlain(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return stored(shown(pixelOf(at), 0.0, false));
}

struct ColorAndDepth {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment fn finishWithDepth(@builtin(position) at: vec4f) -> ColorAndDepth {
    // The depth of an upscaled picture is smaller than its colour.
    let place = (vec2f(pixelOf(at)) + 0.5) * vec2f(textureDimensions(depth)) / vec2f(textureDimensions(picture));
    return ColorAndDepth(finished(pixelOf(at)), textureLoad(depth, vec2i(place), 0).r);
}
