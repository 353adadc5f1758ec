// Whether a triangle can cover a pixel's centre. Positions are in pixels from the top left, and each may be out by
// `margin` along either axis.

const MOST_CENTRES = 4.0; // along each axis, that are tried one by one

fn wedge(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn taxicab(v: vec2f) -> f32 {
    return abs(v.x) + abs(v.y);
}

// `back` is the sign of the area of a triangle that is not drawn, or 0 if both sides are. Edge functions: Pineda, "A
// Parallel Algorithm for Polygon Rasterization", SIGGRAPH 1988.
fn mayHold(corners: mat3x2f, point: vec2f, margin: f32, back: f32) -> bool {
    let to = mat3x2f(corners[0] - point, corners[1] - point, corners[2] - point);
    let sides = vec3f(wedge(to[0], to[1]), wedge(to[1], to[2]), wedge(to[2], to[0]));
    let reach = vec3f(taxicab(to[0]), taxicab(to[1]), taxicab(to[2])) + margin;
    let slack = margin * (reach + reach.yzx);
    return (back <= 0.0 && all(sides >= -slack)) || (back >= 0.0 && all(sides <= slack));
}

export fn mayCover(corners: mat3x2f, margin: f32, back: f32, size: vec2f) -> bool {
    let low = max(ceil(min(min(corners[0], corners[1]), corners[2]) - margin - 0.5), vec2f(0.0));
    let high = min(floor(max(max(corners[0], corners[1]), corners[2]) + margin - 0.5), size - 1.0);
    if any(low > high) {
        return false;
    }
    if !all(high - low < vec2f(MOST_CENTRES)) {
        let sides = mat2x2f(corners[1] - corners[0], corners[2] - corners[0]);
        let slack = 2.0 * margin * (taxicab(sides[0]) + taxicab(sides[1]) + 4.0 * margin);
        return !(wedge(sides[0], sides[1]) * back > slack);
    }
    for (var y = low.y; y <= high.y; y += 1.0) {
        for (var x = low.x; x <= high.x; x += 1.0) {
            if mayHold(corners, vec2f(x, y) + 0.5, margin, back) {
                return true;
            }
        }
    }
    return false;
}
