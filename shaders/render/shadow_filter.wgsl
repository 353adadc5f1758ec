// Reading one map of an atlas of shadow maps. Their depth is reversed: 1 is nearest to the light.
import { perpendicularTo } from "diorama/pbr/material";

export @group(0) @binding(9) var shadowAtlas: texture_depth_2d;
export @group(0) @binding(10) var shadowSampler: sampler_comparison;

// As dio_shadow_record.
export struct ShadowMap {
    toAtlas: mat4x4f, // from a position relative to the eye, to the atlas's uv and depth
    inside: vec4f, // the least and greatest uv at which a whole filter fits
    texelUv: vec2f,
    texelSize: f32, // in world units, where toAtlas gives a w of 1
}

export fn project(map: ShadowMap, position: vec3f) -> vec3f {
    let clip = map.toAtlas * vec4f(position, 1.0);
    return clip.xyz / clip.w;
}

export fn covers(map: ShadowMap, position: vec3f) -> bool {
    let clip = map.toAtlas * vec4f(position, 1.0);
    return all(clip.xy >= map.inside.xy * clip.w) && all(clip.xy <= map.inside.zw * clip.w) && clip.w > 0.0;
}

// How the surface's depth changes with the atlas's uv. Comparing each tap with the surface's own plane keeps a wide
// filter free of acne: Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", GDC 2006.
export fn depthSlope(map: ShadowMap, centre: vec3f, normal: vec3f) -> vec2f {
    let tangent = perpendicularTo(normal);
    let clipA = map.toAtlas * vec4f(tangent, 0.0);
    let clipB = map.toAtlas * vec4f(cross(normal, tangent), 0.0);
    let a = (clipA.xyz - centre * clipA.w) * map.texelSize;
    let b = (clipB.xyz - centre * clipB.w) * map.texelSize;
    let area = a.x * b.y - a.y * b.x;
    // At a grazing angle the plane is too steep to trust.
    let leastArea = 0.08 * map.texelUv.x * map.texelUv.y;
    return vec2f(a.z * b.y - b.z * a.y, b.z * a.x - a.z * b.x) / select(-1.0, 1.0, area > 0.0) / max(abs(area), leastArea);
}

// The fraction of the light that arrives. `normal` is the triangle's, on the side of the light, and `radius` is in
// texels: 0 takes one bilinear tap.
//
// In a grazing light, a texel's width along the surface's plane is a long way towards the light, and may be above a
// ceiling. So there the taps keep the point's own depth, and it moves out along the normal until all clear the surface.
export fn filterShadow(map: ShadowMap, position: vec3f, normal: vec3f, toLight: vec3f, radius: f32) -> f32 {
    let grazing = 1.0 - smoothstep(0.25, 0.6, dot(normal, toLight));
    let texelSize = map.texelSize * (map.toAtlas * vec4f(position, 1.0)).w;
    let lift = mix(0.5 + 0.25 * radius, 1.3 * (1.0 + radius), grazing);
    let centre = project(map, position + normal * texelSize * lift);
    let slope = depthSlope(map, centre, normal) * (1.0 - grazing);
    // A bilinear tap reads up to a texel away, and the rest allows for rounding.
    let depth = centre.z + 0.75 * dot(abs(slope), map.texelUv) + 1e-6;
    let reach = select(0, 1 + i32(radius > 2.0), radius > 0.0);
    let spacing = map.texelUv * radius / f32(max(reach, 1));
    var sum = vec2f(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = vec2f(f32(x), f32(y)) * spacing;
            let weight = f32((reach + 1 - abs(x)) * (reach + 1 - abs(y)));
            let tapDepth = saturate(depth + dot(slope, offset));
            sum += weight * vec2f(textureSampleCompareLevel(shadowAtlas, shadowSampler, centre.xy + offset, tapDepth), 1.0);
        }
    }
    return sum.x / sum.y;
}
