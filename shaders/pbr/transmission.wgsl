// What is seen through glass, looked up in a capture of the opaque surfaces: linear light, premultiplied over a
// transparent background, with mips. Positions are relative to the eye.
import { LAYER_DISPERSION } from "./material.wgsl";
import { Shading, hasLayer, transmissionRoughness } from "./shading.wgsl";

export struct Behind {
    color: vec3f,     // of the captured surfaces
    uncovered: vec3f, // the share of each channel's ray that met none of them
    direction: vec3f, // where to look up the environment for that share,
    roughness: f32,   // and how blurred
}

// KHR_materials_dispersion: the indices for red, green and blue.
export fn dispersedIor(ior: f32, dispersion: f32) -> vec3f {
    let halfSpread = (ior - 1.0) * 0.025 * dispersion;
    return max(vec3f(ior - halfSpread, ior, ior + halfSpread), vec3f(1.0));
}

// The view's ray inside the volume. A thin wall does not bend it.
export fn refracted(shading: Shading, ior: f32) -> vec3f {
    let ratio = select(1.0 / max(ior, 1.0), 0.0, shading.material.ior == 0.0);
    return select(-shading.view, refract(-shading.view, shading.material.normal, ratio), shading.material.thickness > 0.0);
}

// Four bilinear taps, half a texel out, hide the blocks of a small mip.
fn blurredCapture(uv: vec2f, level: f32, capture: texture_2d<f32>, linear: sampler) -> vec4f {
    let size = vec2f(textureDimensions(capture));
    let reach = 0.5 * (exp2(level) - 1.0) / size;
    var sum = vec4f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0 - 1.0;
        sum += textureSampleLevel(capture, linear, saturate(uv + corner * reach), level);
    }
    return sum / 4.0;
}

fn captureAlong(shading: Shading, direction: vec3f, position: vec3f, viewProjection: mat4x4f, level: f32,
    capture: texture_2d<f32>, linear: sampler) -> vec4f {
    let clip = viewProjection * vec4f(position + direction * shading.material.thickness, 1.0);
    return blurredCapture(clip.xy / max(clip.w, 1e-20) * vec2f(0.5, -0.5) + 0.5, level, capture, linear);
}

export fn sampleBehind(shading: Shading, position: vec3f, viewProjection: mat4x4f, capture: texture_2d<f32>,
    captureLevels: f32, linear: sampler) -> Behind {
    let material = shading.material;
    let roughness = transmissionRoughness(material);
    // The capture does not say how far behind things are, so the blur is a share of the picture that grows as the lobe.
    let blur = 0.25 * roughness * roughness * f32(textureDimensions(capture).y);
    let level = min(log2(1.0 + blur), max(captureLevels - 1.0, 0.0));

    let direction = refracted(shading, material.ior);
    let green = captureAlong(shading, direction, position, viewProjection, level, capture, linear);
    // Most glass is a wall with parallel sides, which moves a ray aside and sends it on as it came. So the sky is looked
    // up where the capture was, and the two meet without a seam.
    let onward = normalize(direction * material.thickness - shading.view * max(length(position), 1e-15));
    var behind = Behind(green.rgb, vec3f(1.0 - green.a), onward, roughness);
    if (hasLayer(shading, LAYER_DISPERSION)) {
        let iors = dispersedIor(material.ior, material.dispersion);
        let red = captureAlong(shading, refracted(shading, iors.r), position, viewProjection, level, capture, linear);
        let blue = captureAlong(shading, refracted(shading, iors.b), position, viewProjection, level, capture, linear);
        behind.color = vec3f(red.r, green.g, blue.b);
        behind.uncovered = 1.0 - vec3f(red.a, green.a, blue.a);
    }
    behind.uncovered = saturate(behind.uncovered);
    return behind;
}
