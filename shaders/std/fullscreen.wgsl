// One triangle that covers the viewport, for a draw of three vertices with no geometry.

// The clip position of corner 0, 1 or 2. The triangle is clockwise.
export fn fullscreenTriangleClip(index: u32) -> vec4f {
    return vec4f(select(-1.0, 3.0, index == 2u), select(1.0, -3.0, index == 0u), 0.0, 1.0);
}

// (0, 0) at the top left of the viewport, and (1, 1) at the bottom right.
export fn fullscreenTriangleUv(clipXy: vec2f) -> vec2f {
    return vec2f(1.0 + clipXy.x, 1.0 - clipXy.y) / 2.0;
}
