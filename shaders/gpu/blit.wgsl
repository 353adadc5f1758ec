// Resamples a rectangle of one mip and layer: a box filter made of linear taps.

// Lengths are in texels of the source.
struct Blit {
    origin: vec2f,
    extent: vec2f,
    mip_size: vec2f,
    footprint: vec2f, // of one pixel
    taps: vec2i,
    layer: i32,
    filters_by_hand: u32, // the sampler is nearest, so each tap takes four texels
}

@group(0) @binding(0) var<uniform> blit: Blit;
@group(0) @binding(1) var source_sampler: sampler;
@group(0) @binding(2) var source_2d: texture_2d<f32>;
@group(0) @binding(3) var source_array: texture_2d_array<f32>;
@group(0) @binding(4) var source_cube: texture_cube<f32>;

struct Fetch {
    uv: vec2f,
    weight: f32,
}

fn fetch_count() -> i32 {
    return blit.taps.x * blit.taps.y * select(1, 4, blit.filters_by_hand != 0u);
}

fn fetch(uv: vec2f, index: i32) -> Fetch {
    let tap_count = blit.taps.x * blit.taps.y;
    let tap = index % tap_count;
    let cell = (vec2f(vec2i(tap % blit.taps.x, tap / blit.taps.x)) + 0.5) / vec2f(blit.taps) - 0.5;
    let last = blit.extent - 0.5;
    var place = clamp(uv * blit.extent + cell * blit.footprint, vec2f(0.5), last);
    var weight = 1.0 / f32(tap_count);
    if blit.filters_by_hand != 0u {
        let corner = vec2f(vec2i(index / tap_count % 2, index / tap_count / 2));
        let shares = mix(1.0 - fract(place - 0.5), fract(place - 0.5), corner);
        weight *= shares.x * shares.y;
        place = min(floor(place - 0.5) + corner + 0.5, last);
    }
    return Fetch((blit.origin + place) / blit.mip_size, weight);
}

// A texel with no weight is left out, so that an infinite one does not make its neighbours NaN.
fn weighted(color: vec4f, weight: f32) -> vec4f {
    return select(vec4f(0.0), color * weight, weight > 0.0);
}

// The inverse of the face selection in the Vulkan specification, "Cube Map Face Selection".
fn direction(uv: vec2f) -> vec3f {
    let p = uv * 2.0 - 1.0;
    switch blit.layer {
        case 0: { return vec3f(1.0, -p.y, -p.x); }
        case 1: { return vec3f(-1.0, -p.y, p.x); }
        case 2: { return vec3f(p.x, 1.0, p.y); }
        case 3: { return vec3f(p.x, -1.0, -p.y); }
        case 4: { return vec3f(p.x, -p.y, 1.0); }
        default: { return vec3f(-p.x, -p.y, -1.0); }
    }
}

@fragment fn from_2d(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var i = 0; i < fetch_count(); i++) {
        let next = fetch(uv, i);
        sum += weighted(textureSampleLevel(source_2d, source_sampler, next.uv, 0.0), next.weight);
    }
    return sum;
}

@fragment fn from_array(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var i = 0; i < fetch_count(); i++) {
        let next = fetch(uv, i);
        sum += weighted(textureSampleLevel(source_array, source_sampler, next.uv, blit.layer, 0.0), next.weight);
    }
    return sum;
}

@fragment fn from_cube(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var i = 0; i < fetch_count(); i++) {
        let next = fetch(uv, i);
        sum += weighted(textureSampleLevel(source_cube, source_sampler, direction(next.uv), 0.0), next.weight);
    }
    return sum;
}
