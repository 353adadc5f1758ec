// Fills a target with a colour as the tone map shows it. That is worked out at the corners, and not at every pixel.
import { encode } from "diorama/pbr/output";
import { toneMapped } from "./perceptual";
import { view } from "./view";

struct Backdrop {
    light: vec4f, // premultiplied
    isStraight: u32, // the target wants straight alpha
}

@group(1) @binding(0) var<uniform> backdrop: Backdrop;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
}

@vertex fn vs_main(@builtin(vertex_index) index: u32) -> Corner {
    let alpha = backdrop.light.a;
    let weight = select(alpha, sign(alpha), backdrop.isStraight != 0u);
    let color = encode(toneMapped(backdrop.light, 0.0), view.encoding) * weight;
    return Corner(vec4f(f32(index & 2u) * 2.0 - 1.0, 1.0 - f32(index & 1u) * 4.0, 0.0, 1.0), vec4f(color, alpha));
}

@fragment fn fill(in: Corner) -> @location(0) vec4f {
    return in.color;
}
