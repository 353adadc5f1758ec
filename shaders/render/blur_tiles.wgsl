// How far blur can reach into each tile of the picture, which tells a pixel how widely to search. McGuire et al., "A
// Reconstruction Filter for Plausible Motion Blur", I3D 2012.

// R and G are a reach in pixels, as a vector.
@group(1) @binding(0) var reaches: texture_2d<f32>;

fn longestIn(first: vec2i, end: vec2i) -> vec4f {
    let last = min(end, vec2i(textureDimensions(reaches)));
    var longest = vec2f(0.0);
    for (var y = max(first.y, 0); y < last.y; y++) {
        for (var x = max(first.x, 0); x < last.x; x++) {
            let reach = textureLoad(reaches, vec2i(x, y), 0).xy;
            longest = select(longest, reach, dot(reach, reach) > dot(longest, longest));
        }
    }
    return vec4f(longest, 0.0, 0.0);
}

// Into a smaller texture.
@fragment fn shrink(@location(0) uv: vec2f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(reaches));
    let half = fwidth(uv) * size / 2.0;
    return longestIn(vec2i(uv * size - half + 0.01), vec2i(ceil(uv * size + half - 0.01)));
}

@fragment fn spread(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return longestIn(vec2i(at.xy) - 1, vec2i(at.xy) + 2);
}
