// The depth of the opaque surfaces (src/render/passes/opaque_depth.h). A pass that has none binds a single texel.
import { depthAt } from "./depth_points";
import { view } from "./view";

export @group(0) @binding(40) var opaqueDepth: texture_2d<f32>;

export fn hasSurfaceAt(depth: texture_2d<f32>, pixel: vec2i) -> bool {
    return any(textureDimensions(depth) > vec2u(1u)) && depthAt(depth, pixel) != f32(view.isReversed == 0u);
}
