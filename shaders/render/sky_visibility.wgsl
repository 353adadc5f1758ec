// Occlusion from shadow maps of the whole scene, one for each cell of the sky. It keeps the ratio of shadowed light to
// unshadowed, by which the exact unshadowed light is then multiplied: Heitz, Hill and McGuire, "Combining Analytic
// Direct Illumination and Stochastic Shadows", I3D 2018.
import { ggx, schlickWeight, unitOrZero } from "diorama/pbr/microfacet";
import { alphaOf, basisAbout } from "diorama/pbr/shading";
import { packVisibility, Visibility } from "./occlusion";
import { prepassPoint } from "./prepass";
import { covers, filterShadow, ShadowMap } from "./shadow_filter";
import { directionToEye, luminance } from "./view";

// As dio_sky_direction.
struct SkyDirection {
    map: ShadowMap,
    toLight: vec3f,
    solidAngle: f32, // 0 past the last
    power: vec3f,
    filterRadius: f32,
}

@group(1) @binding(8) var<uniform> directions: array<SkyDirection, 16>;
@group(1) @binding(9) var<uniform> leastAlpha: vec4f; // in x: of a lobe wide enough for the cells to resolve
@group(1) @binding(10) var<uniform> powerUnit: vec4f; // in x
@group(1) @binding(4) var arrivingSums: texture_2d<f32>;
@group(1) @binding(5) var totalSums: texture_2d<f32>;
@group(1) @binding(6) var specularSums: texture_2d<f32>;
@group(1) @binding(7) var lobeSums: texture_2d<f32>;

// Each diffuse sum has the light in RGB, and the solid angle alone in A. The specular one has both as single numbers.
struct Sums {
    @location(0) arriving: vec4f,
    @location(1) total: vec4f,
    @location(2) specular: vec4f, // arriving, then total
    @location(3) lobe: vec4f, // as `total`, for the specular lobe and whichever way the triangle faces
}

@fragment fn accumulate(@builtin(position) at: vec4f) -> Sums {
    let here = prepassPoint(vec2i(at.xy));
    var sums: Sums;
    if !here.isPresent {
        return sums;
    }
    let basis = basisAbout(normalize(here.normal));
    let localView = directionToEye(here.position) * basis;
    let toEye = normalize(vec3f(localView.xy, max(localView.z, 0.05)));
    let alpha = vec2f(max(alphaOf(here.roughness), leastAlpha.x));
    for (var i = 0; i < 16; i++) {
        let cell = directions[i];
        let local = cell.toLight * basis;
        if local.z <= 0.0 {
            continue;
        }
        let fresnel = mix(max(here.headOnShare, 1e-3), 1.0, schlickWeight(dot(toEye, unitOrZero(toEye + local))));
        let lobe = min(ggx(toEye, local, alpha) * local.z * fresnel / sqrt(max(here.headOnShare, 1e-3)), 100.0);
        sums.lobe += vec4f(cell.power, cell.solidAngle) * lobe;
        if dot(cell.toLight, here.faceNormal) <= 0.0 {
            continue;
        }
        var arrives = 1.0;
        if covers(cell.map, here.position) {
            arrives = filterShadow(cell.map, here.position, here.faceNormal, cell.filterRadius);
        }
        let diffuse = vec4f(cell.power, cell.solidAngle) * local.z;
        let specular = vec2f(luminance(cell.power), cell.solidAngle) * lobe;
        sums.arriving += diffuse * arrives;
        sums.total += diffuse;
        sums.specular += vec4f(specular * arrives, specular);
    }
    return sums;
}

@fragment fn ratios(@builtin(position) at: vec4f) -> @location(0) vec4u {
    let pixel = vec2i(at.xy);
    let tiny = 1e-6; // where nothing was counted, nothing is blocked
    let diffuse = (textureLoad(arrivingSums, pixel, 0) + tiny) / (textureLoad(totalSums, pixel, 0) + tiny);
    let sums = textureLoad(specularSums, pixel, 0) + tiny;
    let specular = sums.xy / sums.zw;
    let lobe = textureLoad(lobeSums, pixel, 0);
    let radiance = lobe.rgb / max(lobe.a, tiny) * powerUnit.x;
    let here = prepassPoint(pixel);
    let seen = Visibility(diffuse.rgb, specular.x, 1.0 - diffuse.a, 1.0 - specular.y, radiance);
    return packVisibility(seen, here.position, here.normal);
}
