// From what was interpolated to the material at a fragment.
import { Material } from "diorama/pbr/material";
import { batch } from "./batch";
import { SurfacePoint } from "./hook";
import { readFactors } from "./material_row";
import { directionToEye, toScreen, unitOr, view } from "./view";
import { MapSite } from "map_source";
import { mappedMaterial, notePosition, softFade, startFragment } from "surface_steps";
import {
    carriedFrame, carriedInstance, HAS_SOUND_NORMALS, hookMaterial, Interpolated, IS_ADDED, IS_BLENDED, IS_DECAL,
    IS_MASKED, IS_PREMULTIPLIED, IS_TRIANGLES, unpackVaryings,
} from "variant";

export struct Fragment {
    material: Material,
    position: vec3f,
    toEye: vec3f,
    faceNormal: vec3f, // of the triangle itself, on the side that is seen
    isFront: bool,
    isCutOut: bool,
    blendScales: vec2f, // from the material's alpha to what multiplies its light, and to how much it hides
}

// A surface that adds light keeps this much alpha, so that it has a place in the order of each pixel.
const LEAST_ALPHA = 1e-4;

export fn readFragment(interpolated: Interpolated, isFrontFacing: bool) -> Fragment {
    let in = startFragment(unpackVaryings(interpolated));
    let position = notePosition(in.positionAndScale.xyz);
    let toEye = directionToEye(position);
    let stepX = dpdx(position);
    let stepY = dpdy(position);
    let lengths = abs(stepX) + abs(stepY);
    let scale = 1.0 / max(max(lengths.x, lengths.y), max(lengths.z, 1e-35));
    let face = unitOr(select(cross(stepX * scale, stepY * scale), in.normal, IS_DECAL), toEye);
    let faceNormal = select(toEye, faceForward(face, -toEye, face), IS_TRIANGLES);
    let side = select(-1.0, 1.0, isFrontFacing || !IS_TRIANGLES || IS_DECAL);
    // Where nothing else reads the position, it then need not be interpolated.
    let frontNormal = unitOr(in.normal, select(faceNormal, -view.forward, HAS_SOUND_NORMALS) * side);

    var factors = readFactors(in.identity.x);
    factors.material.baseColor *= max(in.color, vec4f(0.0));
    factors.material.thickness *= in.positionAndScale.w;
    let site = MapSite(in.identity.x, in.uvs, frontNormal, in.tangent, side, stepX * scale, stepY * scale);
    let point = SurfacePoint(position - batch.offset, toEye, in.uvs.xy, in.uvs.zw, side > 0.0, in.identity.z, view.time,
        batch.hookValues, toScreen(position), dot(position, view.forward));
    let mapped = mappedMaterial(factors, site, frontNormal * side, carriedFrame(in));
    var material = hookMaterial(mapped, point, carriedInstance(in));

    let fade = select(softFade(position), in.previousPosition.x, IS_DECAL);
    let isCutOut = (IS_MASKED && material.baseColor.a < factors.alphaCutoff) || (IS_DECAL && fade == 0.0);
    material.baseColor.a = select(1.0, saturate(material.baseColor.a) * fade, IS_BLENDED);
    var blendScales = vec2f(1.0);
    if IS_ADDED || IS_PREMULTIPLIED {
        let shares = select(vec2f(fade, material.baseColor.a), vec2f(material.baseColor.a, 0.0), IS_ADDED);
        material.baseColor.a = max(shares.y, LEAST_ALPHA);
        blendScales = shares / material.baseColor.a;
    }
    return Fragment(material, position, toEye, faceNormal, side > 0.0, isCutOut, blendScales);
}
