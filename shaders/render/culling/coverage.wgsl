// Which pixels' centres a triangle covers. Positions are in pixels from the top left.

const MOST_CENTRES = 256.0; // in a triangle's box, that are tried one by one

export struct Outline {
    corners: mat3x2f,
    margin: f32, // by which each may be out along either axis
    back: f32, // the sign of the area of a triangle that is not drawn, or 0 if both sides are
}

// The first and last pixels whose centres lie in an outline's box.
export struct Span {
    low: vec2f,
    high: vec2f,
}

export fn spanOf(outline: Outline, size: vec2f) -> Span {
    let c = outline.corners;
    return Span(
        max(ceil(min(min(c[0], c[1]), c[2]) - outline.margin - 0.5), vec2f(0.0)),
        min(floor(max(max(c[0], c[1]), c[2]) + outline.margin - 0.5), size - 1.0),
    );
}

export fn isSmall(span: Span) -> bool {
    let size = span.high - span.low + 1.0;
    return all(size >= vec2f(1.0)) && size.x * size.y <= MOST_CENTRES;
}

fn wedge(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn taxicab(v: vec2f) -> f32 {
    return abs(v.x) + abs(v.y);
}

export fn surelyFacesAway(outline: Outline) -> bool {
    let sides = mat2x2f(outline.corners[1] - outline.corners[0], outline.corners[2] - outline.corners[0]);
    let slack = 2.0 * outline.margin * (taxicab(sides[0]) + taxicab(sides[1]) + 4.0 * outline.margin);
    return wedge(sides[0], sides[1]) * outline.back > slack;
}

// Edge functions: Pineda, "A Parallel Algorithm for Polygon Rasterization", SIGGRAPH 1988.
fn holds(outline: Outline, pixel: vec2f, leniency: f32) -> bool {
    let centre = pixel + 0.5;
    let to = outline.corners - mat3x2f(centre, centre, centre);
    let sides = vec3f(wedge(to[0], to[1]), wedge(to[1], to[2]), wedge(to[2], to[0]));
    let reach = vec3f(taxicab(to[0]), taxicab(to[1]), taxicab(to[2])) + outline.margin;
    let slack = leniency * outline.margin * (reach + reach.yzx);
    return (outline.back <= 0.0 && all(sides >= -slack)) || (outline.back >= 0.0 && all(sides <= slack));
}

export fn mayCover(outline: Outline, pixel: vec2f) -> bool {
    return holds(outline, pixel, 1.0);
}

export fn surelyCovers(outline: Outline, pixel: vec2f) -> bool {
    return holds(outline, pixel, -1.0);
}
