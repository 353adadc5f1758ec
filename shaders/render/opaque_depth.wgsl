// The depth of the opaque surfaces (src/render/passes/opaque_depth.h). A pass that has none binds a single texel.
import { depthAt, positionAt } from "./depth_points";
import { toScreen, view } from "./view";

export @group(0) @binding(40) var opaqueDepth: texture_2d<f32>;

export fn hasSurfaceAt(depth: texture_2d<f32>, pixel: vec2i) -> bool {
    return any(textureDimensions(depth) > vec2u(1u)) && depthAt(depth, pixel) != f32(view.isReversed == 0u);
}

// `screen` is from 0 to 1.
fn pixelAt(screen: vec2f) -> vec2i {
    let size = vec2f(textureDimensions(opaqueDepth));
    return vec2i(min(saturate(screen) * size, size - 1.0));
}

var<private> ownPixel: vec2i;
var<private> ownDepth: f32; // along the view axis
var<private> isFragment: bool;

// Tells pixelBehind where the fragment is.
export fn notePosition(position: vec3f) -> vec3f {
    ownPixel = pixelAt(toScreen(position));
    ownDepth = dot(position, view.forward);
    isFragment = true;
    return position;
}

fn isFarther(a: vec2i, b: vec2i) -> bool {
    return (depthAt(opaqueDepth, a) > depthAt(opaqueDepth, b)) == (view.isReversed == 0u);
}

// With MSAA a fragment can show at the side of a pixel whose centre is hidden. What is behind it is then in the farthest
// of the pixels around. Without this, every silhouette in front of water would have a rim of foam.
export fn pixelBehind(screen: vec2f) -> vec2i {
    let pixel = pixelAt(screen);
    var farthest = pixel;
    if isFragment && all(pixel == ownPixel) && dot(positionAt(opaqueDepth, pixel), view.forward) < ownDepth {
        for (var i = 0; i < 9; i++) {
            let other = pixel + vec2i(i % 3, i / 3) - 1;
            farthest = select(farthest, other, isFarther(other, farthest));
        }
    }
    return farthest;
}
