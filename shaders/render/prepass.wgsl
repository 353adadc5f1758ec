// Reading the normals and the depth of the prepass (src/render/passes/prepass.h). velocity.wgsl has the rest.
import { unpackDirection } from "./octahedron";
import { pixelSizeAt, unproject } from "./view";

@group(1) @binding(0) var normalRoughness: texture_2d<f32>;
@group(1) @binding(1) var faceNormal: texture_2d<f32>;
@group(1) @binding(2) var depth: texture_2d<f32>;
@group(1) @binding(3) var reflectances: texture_2d<f32>;

export struct PrepassPoint {
    position: vec3f,
    normal: vec3f,
    smoothNormal: vec3f, // without the material's maps
    faceNormal: vec3f,
    roughness: f32,
    headOnShare: f32, // of the specular reflectance at a grazing angle
    specularShare: f32, // of all that it reflects
    isPresent: bool,
}

export fn prepassSize() -> vec2u {
    return textureDimensions(depth);
}

export fn prepassDepth(pixel: vec2i) -> f32 {
    return textureLoad(depth, pixel, 0).r;
}

export fn prepassPosition(pixel: vec2i) -> vec3f {
    return unproject(vec2f(pixel) + 0.5, prepassSize(), clamp(prepassDepth(pixel), 1e-9, 1.0 - 1e-7));
}

export fn prepassPoint(pixel: vec2i) -> PrepassPoint {
    let inside = clamp(pixel, vec2i(0), vec2i(prepassSize()) - 1);
    let shape = textureLoad(normalRoughness, inside, 0);
    let face = textureLoad(faceNormal, inside, 0);
    let isPresent = face.a > 0.0 && all(pixel == inside);
    let position = unproject(vec2f(pixel) + 0.5, prepassSize(), select(0.5, prepassDepth(inside), isPresent));
    let shares = textureLoad(reflectances, inside, 0);
    return PrepassPoint(position, shape.xyz, unpackDirection(shares.zw), face.xyz, shape.w,
        shares.x * shares.x, shares.y, isPresent);
}

// The mean of `values` over those of the 4 x 4 pixels round `centre` that lie on its surface.
export fn blockMean(centre: vec2i, values: texture_2d<f32>) -> vec4f {
    let here = prepassPoint(centre);
    let tolerance = 2.0 * pixelSizeAt(here.position);
    var sum = textureLoad(values, centre, 0) * 1e-6;
    var total = 1e-6;
    for (var i = 0; i < 16 && here.isPresent; i++) {
        let pixel = centre + vec2i(i % 4, i / 4) - 2;
        let there = prepassPoint(pixel);
        if there.isPresent {
            let offPlane = abs(dot(there.position - here.position, here.faceNormal));
            let weight = saturate(1.0 - offPlane / tolerance) * saturate(dot(there.faceNormal, here.faceNormal));
            sum += weight * textureLoad(values, pixel, 0);
            total += weight;
        }
    }
    return sum / total;
}
