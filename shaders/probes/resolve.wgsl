// From the grid's light to each pixel's, with mirrored light and the estimated occlusion.
import { LitPoint } from "diorama/render/lit_point";
import { prepassPoint, PrepassPoint, prepassPosition } from "diorama/render/prepass";
import { directionToEye } from "diorama/render/view";
import { cellsAcross, extentAt, grid, likeness, pixelOfCell } from "./grid";
import { bestProbe } from "./layout";
import { mirrorShare, reflectionIn } from "./reflection";
import { reflectionOnScreen } from "./screen_reflection";
import { Lobes } from "./surfels";
import { occlusionAt } from "features";
import { HAS_OCCLUSION } from "variant";

// Of whatever occludes a point. Its light makes up for some of what it hides.
const OCCLUDER_ALBEDO = 0.55;

@group(1) @binding(5) var cellDiffuse: texture_2d<f32>;
@group(1) @binding(6) var cellGlossy: texture_2d<f32>;
@group(1) @binding(7) var cellGuides: texture_2d<f32>;

// Kopf et al., "Joint Bilateral Upsampling", SIGGRAPH 2007. What is thinner than a cell may have none that lies on it,
// and then looks further.
fn upsample(pixel: vec2i, here: PrepassPoint) -> Lobes {
    let place = vec2f(pixel - grid.stride / 2) / f32(grid.stride);
    var sum = Lobes(vec4f(0.0, 0.0, 0.0, 1e-25), vec4f(0.0, 0.0, 0.0, 1e-25));
    var total = 1e-25;
    for (var i = 0; i < 16 && (i < 4 || total < 0.02); i++) {
        // The nearest four first, and then the ring round them.
        let corner = (vec2i(i & 1, (i >> 1u) & 1) + 2 * vec2i((i >> 2u) & 1, i >> 3u) + 1) % 4 - 1;
        let cell = clamp(vec2i(floor(place)) + corner, vec2i(0), cellsAcross() - 1);
        let normal = textureLoad(cellGuides, cell, 0).xyz;
        let tent = max(1.0 - abs(vec2f(corner) - fract(place)), vec2f(0.05));
        let weight = tent.x * tent.y * likeness(here, prepassPosition(pixelOfCell(cell)), normal) * dot(normal, normal);
        sum = Lobes(sum.diffuse + textureLoad(cellDiffuse, cell, 0) * weight,
            sum.glossy + textureLoad(cellGlossy, cell, 0) * weight);
        total += weight;
    }
    return Lobes(sum.diffuse / total, sum.glossy / total);
}

fn mirroredLight(here: PrepassPoint, glossy: vec4f) -> vec4f {
    let mirrored = reflect(-directionToEye(here.position), here.normal);
    let direction = normalize(mirrored + here.faceNormal * max(0.01 - dot(mirrored, here.faceNormal), 0.0));
    var near = vec4f(0.0);
    if grid.pictureFactor > 0.0 {
        near = reflectionOnScreen(here, direction);
    }
    var far = vec4f(0.0);
    if near.a < 0.99 {
        let probe = bestProbe(here.position, here.faceNormal, extentAt(here.position));
        far = reflectionIn(probe, here.position, here.faceNormal, direction, glossy) * (1.0 - near.a);
    }
    return vec4f(near.rgb * grid.pictureFactor, 0.0) + far;
}

fn packHalves(value: vec4f) -> vec2u {
    let held = clamp(value, vec4f(0.0), vec4f(60000.0));
    return vec2u(pack2x16float(held.xy), pack2x16float(held.zw));
}

// As lookup.wgsl reads it: both lobes in one texture, since WebGL2 has no binding to spare.
@fragment fn resolve(@builtin(position) at: vec4f) -> @location(0) vec4u {
    let here = prepassPoint(vec2i(at.xy));
    if !here.isPresent {
        return vec4u(0xFFFFFFFFu);
    }
    var lobes = upsample(vec2i(at.xy), here);
    if HAS_OCCLUSION {
        let point = LitPoint(here.position, directionToEye(here.position), here.faceNormal, at.xy, true);
        let open = occlusionAt(point, here.normal);
        let arriving = open / (1.0 - OCCLUDER_ALBEDO * (1.0 - open));
        lobes = Lobes(lobes.diffuse * arriving.x, lobes.glossy * arriving.y);
    }
    let sharp = mirrorShare(here.roughness);
    if sharp > 0.0 {
        lobes.glossy = mix(lobes.glossy, mirroredLight(here, lobes.glossy), sharp);
    }
    return vec4u(packHalves(lobes.diffuse), packHalves(lobes.glossy));
}
