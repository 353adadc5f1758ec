// What lies behind glass, for variants that transmit (src/render/draw/features.h).
import { Shading } from "diorama/pbr/shading";
import { Behind, sampleBehind } from "diorama/pbr/transmission";
import { linearSampler, view } from "./view";

// A copy of the image so far, with mips.
export @group(0) @binding(8) var behindGlass: texture_2d<f32>;

export fn lookThrough(shading: Shading, position: vec3f) -> Behind {
    var behind = sampleBehind(shading, position, view.viewProjection, behindGlass, view.captureLevels, linearSampler);
    behind.color /= view.lightScale;
    return behind;
}
