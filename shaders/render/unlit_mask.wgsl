// Which pixels of a G-buffer are of unlit surfaces, as the second attachment of the HDR image has it.
import { decodeSurface } from "./gbuffer";
import { clarityAt, unproject } from "./view";

@group(1) @binding(0) var normalRoughness: texture_2d<f32>;
@group(1) @binding(1) var depth: texture_2d<f32>;

@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    if !decodeSurface(textureLoad(normalRoughness, pixel, 0), vec4f(0.0), vec4f(0.0)).isUnlit {
        return vec4f(0.0);
    }
    return vec4f(clarityAt(unproject(at.xy, textureDimensions(depth), textureLoad(depth, pixel, 0).r)));
}
