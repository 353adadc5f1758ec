// From what a sample's ray has gathered to the pixel's colour.
import { largest } from "diorama/pbr/microfacet";
import { decode, encode, toneMap } from "diorama/pbr/output";
import { COLOR, FLOAT_COLOR, store } from "./outputs";
import { BACKDROP_CUBE, BACKDROP_EXACT, batch, Camera } from "./table";

// Light is exposed, and premultiplied.
export struct Sight {
    light: vec3f,
    open: f32,        // the part of `through` that has gone through no glass
    through: vec3f,   // the share of what lies further on that shows
    unlit: f32,       // the share of the pixel that passes by the tone map
    direction: vec3f, // in which the ray left; zero where the lens shows nothing
    roughness: f32,   // of the glass
}

@group(0) @binding(16) var<storage, read_write> sums: array<vec4f>; // of each pixel's earlier samples
export @group(0) @binding(17) var<storage, read_write> sights: array<Sight>; // that wait for their sky

// The sample's light and alpha. What glass shows of a transparent backdrop is as in render/lighting.wgsl.
fn overBackdrop(sight: Sight, camera: Camera, sky: vec3f, skyThroughGlass: vec3f) -> vec4f {
    let behindGlass = max(sight.through - sight.open, vec3f(0.0));
    let background = batch.background.rgb * select(camera.exposure, 1.0, batch.backdrop == BACKDROP_EXACT);
    var color = vec4f(sight.light, 1.0 - sight.open);
    if batch.showsSky != 0u {
        color += vec4f(behindGlass * skyThroughGlass * camera.exposure, 0.0);
    } else if largest(behindGlass) > 0.0 {
        let page = behindGlass * (1.0 - batch.background.a);
        let clear = min(min(page.r, page.g), page.b);
        color = vec4f(color.rgb + behindGlass * background + page - clear,
            max(color.a - clear, min(largest(sight.light), color.a)));
    }
    if batch.backdrop >= BACKDROP_CUBE {
        return color + vec4f(sky * camera.exposure, 1.0) * sight.open;
    }
    return color + vec4f(background, batch.background.a) * select(sight.open, 0.0, batch.backdrop == BACKDROP_EXACT);
}

fn straight(color: vec4f) -> vec3f {
    return select(vec3f(0.0), color.rgb / color.a, color.a > 0.0);
}

// Encoded and premultiplied, which is how render/tone_map.wgsl averages samples too.
fn shown(light: vec4f, unlit: f32) -> vec4f {
    let color = clamp(straight(light), vec3f(0.0), vec3f(1e30));
    let mapped = mix(toneMap(color, batch.toneMap), saturate(color), saturate(unlit / max(light.a, 1e-6)));
    return vec4f(encode(mapped, batch.meanEncoding), 1.0) * light.a;
}

fn storeColor(index: u32, mean: vec4f) {
    var color = vec4f(straight(mean), mean.a);
    let exact = batch.background * f32(batch.backdrop == BACKDROP_EXACT);
    if (mean.a < 1.0 && exact.a > 0.0) || batch.meanEncoding != batch.encoding {
        let over = vec4f(decode(color.rgb, batch.meanEncoding), 1.0) * mean.a + exact * (1.0 - mean.a);
        color = vec4f(encode(straight(over), batch.encoding), over.a);
    }
    store(COLOR, index, 1u, vec4u(pack4x8unorm(color)));
    store(FLOAT_COLOR, index * 4u, 4u, bitcast<vec4u>(color));
}

export fn develop(sight: Sight, camera: Camera, index: u32, sky: vec3f, skyThroughGlass: vec3f) {
    var sum = shown(overBackdrop(sight, camera, sky, skyThroughGlass), sight.unlit);
    sum = select(vec4f(0.0), sum, any(sight.direction != vec3f(0.0)));
    if batch.sample > 0u {
        sum += sums[index];
    }
    if batch.sample + 1u < batch.samples {
        sums[index] = sum;
    } else {
        storeColor(index, sum / f32(batch.samples));
    }
}
