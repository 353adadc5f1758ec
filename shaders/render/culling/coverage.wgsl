// Which pixels' centres a triangle covers. Positions are in pixels from the top left.

const MOST_CENTRES = 256.0; // in the box of a triangle whose pixels are tried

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

// It has an area, and faces a way that is drawn.
export fn isDrawn(outline: Outline) -> bool {
    let area = wedge(outline.corners[1] - outline.corners[0], outline.corners[2] - outline.corners[0]);
    return area != 0.0 && area * outline.back <= 0.0;
}

// The three edge functions over a span, in pixels from its low corner. None is negative inside the triangle.
// Pineda, "A Parallel Algorithm for Polygon Rasterization", SIGGRAPH 1988.
export struct Edges {
    across: vec3f, // never zero
    down: vec3f,
    first: vec3f,
}

// A triangle whose corners are each out by the margin lies within the one that is grown by it, and holds the one that
// is shrunk by it. `growth` is 1 or -1.
fn edgesOf(outline: Outline, span: Span, growth: f32) -> Edges {
    let corners = transpose(outline.corners);
    let steps = mat2x3f(corners[0].yzx, corners[1].yzx) - corners;
    let inwards = select(-1.0, 1.0, steps[0].x * steps[1].y >= steps[1].x * steps[0].y);
    let across = -steps[1] * inwards;
    let down = steps[0] * inwards;
    let centre = span.low + 0.5;
    let slack = growth * outline.margin * (abs(across) + abs(down));
    return Edges(select(across, vec3f(1e-20), abs(across) < vec3f(1e-20)), down,
        across * (centre.x - corners[0]) + down * (centre.y - corners[1]) + slack);
}

export fn mayCover(outline: Outline, span: Span) -> Edges {
    return edgesOf(outline, span, 1.0);
}

export fn surelyCovers(outline: Outline, span: Span) -> Edges {
    return edgesOf(outline, span, -1.0);
}

// The first and last columns of a row that lie inside. Most of a thin triangle's box is outside it.
export fn columnsIn(edges: Edges, span: Span, row: f32) -> vec2f {
    let crossings = -(edges.first + edges.down * (row - span.low.y)) / edges.across + span.low.x;
    let firsts = select(vec3f(span.low.x), crossings, edges.across > vec3f(0.0));
    let lasts = select(crossings, vec3f(span.high.x), edges.across > vec3f(0.0));
    return vec2f(ceil(max(max(firsts.x, firsts.y), max(firsts.z, span.low.x))),
        floor(min(min(lasts.x, lasts.y), min(lasts.z, span.high.x))));
}
