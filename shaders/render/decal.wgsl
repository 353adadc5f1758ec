// A decal draws the back of its cube. Each fragment finds the opaque surface at its pixel, and is shaded as a point of
// that surface. After Kim, "Screen Space Decals in Warhammer 40,000: Space Marine", SIGGRAPH 2012.
import { batch } from "./batch";
import { decalFade, decalTangent, decalUv, toDecalUv } from "./decal_projection";
import { depthAt, positionAt, stepAlongSurface } from "./depth_points";
import { hasSurfaceAt, opaqueDepth } from "./opaque_depth";
import { decalSteps } from "./raster_maps";
import { directionToEye, unitOr, view } from "./view";
import { Varyings } from "variant";

// The depth of only those surfaces that take no decals.
@group(0) @binding(41) var refusingDepth: texture_2d<f32>;

// The varyings that the cube has no use for carry the rows of its inverse matrix.
export fn carryDecal(placed: Varyings, world: mat4x4f) -> Varyings {
    let cofactors = mat3x3f(cross(world[1].xyz, world[2].xyz), cross(world[2].xyz, world[0].xyz),
        cross(world[0].xyz, world[1].xyz));
    let volume = dot(world[0].xyz, cofactors[0]);
    let rows = cofactors * select(0.0, 1.0 / volume, volume != 0.0);
    var out = placed;
    out.tangent = vec4f(rows[0], volume);
    out.uvs = vec4f(rows[1], 0.0);
    out.normal = rows[2];
    out.positionAndScale = vec4f(world[3].xyz + batch.offset, placed.positionAndScale.w);
    out.clip.z = 0.5 * out.clip.w; // so that neither the near plane nor the far one cuts it
    return out;
}

fn takesDecals(pixel: vec2i) -> bool {
    let beyond = depthAt(refusingDepth, pixel) - depthAt(opaqueDepth, pixel);
    let isRefused = hasSurfaceAt(refusingDepth, pixel) && select(beyond, -beyond, view.isReversed != 0u) <= 0.0;
    return hasSurfaceAt(opaqueDepth, pixel) && !isRefused;
}

// The varyings that the opaque surface would have, if it had the decal's material. A decal has no velocity, so x of
// `previousPosition` says how much of it shows.
export fn projectDecal(in: Varyings) -> Varyings {
    let pixel = vec2i(in.clip.xy);
    let rows = mat3x3f(in.tangent.xyz, in.uvs.xyz, in.normal);
    let isOnSurface = takesDecals(pixel);
    let position = select(in.positionAndScale.xyz, positionAt(opaqueDepth, pixel), isOnSurface);
    let local = (position - in.positionAndScale.xyz) * rows;
    var out = in;
    out.previousPosition.x = 0.0;
    if !isOnSurface || any(abs(local) > vec3f(0.5)) || in.tangent.w == 0.0 {
        return out;
    }
    let across = stepAlongSurface(opaqueDepth, pixel, vec2i(1, 0));
    let down = stepAlongSurface(opaqueDepth, pixel, vec2i(0, 1));
    let toEye = directionToEye(position);
    let face = unitOr(cross(unitOr(across, toEye), unitOr(down, toEye)), toEye);
    out.normal = faceForward(face, -toEye, face);
    // The hardware's derivatives would jump at every silhouette, and draw it in the colour of the last mip.
    decalSteps = mat2x2f(toDecalUv(across * rows), toDecalUv(down * rows));
    out.uvs = decalUv(local).xyxy;
    out.positionAndScale = vec4f(position, in.positionAndScale.w);
    out.tangent = decalTangent(rows, out.normal);
    out.previousPosition.x = decalFade(local, rows, out.normal);
    return out;
}
