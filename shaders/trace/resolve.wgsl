// From the film's sums to radiance and depth at the target's size.
import { largest } from "diorama/pbr/microfacet";
import { view } from "diorama/render/view";

struct Resolve {
    size: vec2u, // of the film
    sampleWeight: f32,
    brightest: f32, // that the format holds
    isFullSize: u32,
    hasGround: u32,
    stripTop: u32, // the first row that the buffers hold
}

@group(1) @binding(0) var<uniform> resolve: Resolve;
@group(1) @binding(1) var<storage> lightSums: array<vec4f>;
@group(1) @binding(2) var<storage> covers: array<vec4f>;
@group(1) @binding(3) var<storage> groundSums: array<vec4f>;

fn indexOf(place: vec2f) -> u32 {
    let inside = min(vec2u(max(place, vec2f(0.0))), resolve.size - 1u);
    return (max(inside.y, resolve.stripTop) - resolve.stripTop) * resolve.size.x + inside.x;
}

fn groundShadow(pixel: u32) -> f32 {
    if resolve.hasGround == 0u {
        return 0.0;
    }
    let sums = groundSums[pixel];
    return saturate((sums.y - sums.x) / max(sums.y, 1e-30)) * sums.z * resolve.sampleWeight;
}

fn meanAt(place: vec2f) -> vec4f {
    let pixel = indexOf(place);
    let mean = max(lightSums[pixel] * resolve.sampleWeight, vec4f(0.0));
    // A highlight on glass needs enough alpha to carry its brightness.
    let shine = largest(mean.rgb) * view.exposure;
    let alpha = min(max(mean.a, shine), covers[pixel].x * resolve.sampleWeight);
    return vec4f(min(mean.rgb * view.lightScale, vec3f(resolve.brightest)), min(alpha + groundShadow(pixel), 1.0));
}

fn enlarged(place: vec2f) -> vec4f {
    let corner = floor(place - 0.5);
    let share = place - 0.5 - corner;
    return mix(mix(meanAt(corner), meanAt(corner + vec2f(1.0, 0.0)), share.x),
        mix(meanAt(corner + vec2f(0.0, 1.0)), meanAt(corner + 1.0), share.x), share.y);
}

struct Developed {
    @location(0) color: vec4f,
    @location(1) unlitShare: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment fn fs_main(@location(0) uv: vec2f) -> Developed {
    let place = uv * vec2f(resolve.size);
    let cover = covers[indexOf(place)];
    var color = meanAt(place);
    if resolve.isFullSize == 0u {
        color = enlarged(place);
    }
    color.a = select(color.a, 1.0, color.a > 0.999999);
    let farthest = select(1.0, 0.0, view.isReversed != 0u);
    return Developed(color, vec4f(cover.z * resolve.sampleWeight), select(cover.y, farthest, cover.y < 0.0));
}
