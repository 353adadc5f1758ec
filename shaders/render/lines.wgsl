// Debug lines: one instance of two vertices for each.
import { passView, toClip } from "diorama/render/pass";

struct End {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex fn vs_main(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) end: vec3f,
    @location(2) color: vec4f) -> End {
    let alpha = saturate(color.a);
    let light = clamp(color.rgb * passView.lightScale, vec3f(0.0), vec3f(65000.0));
    return End(toClip(select(start, end, index == 1u)), vec4f(light * alpha, alpha));
}

@fragment fn fs_main(in: End) -> @location(0) vec4f {
    return in.color;
}
