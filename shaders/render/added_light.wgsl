// Light that is added where nothing is behind it has no alpha, and a picture for display cannot hold that. So each pixel
// gets as much alpha as its brightest channel needs.
import { view } from "./view";

@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment fn cover(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let light = textureLoad(picture, vec2i(at.xy), 0);
    let brightest = max(light.r, max(light.g, light.b)) * view.exposure / view.lightScale;
    return vec4f(light.rgb, max(light.a, min(brightest, 1.0)));
}
