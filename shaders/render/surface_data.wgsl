// The passes that draw surfaces without lighting them.
import { LAYER_TRANSMISSION } from "diorama/pbr/material";
import { volumeTransmittance } from "diorama/pbr/shading";
import { batch } from "./batch";
import { Fragment, readFragment } from "./fragment";
import { encodeSurface } from "./gbuffer";
import { absorbanceOf, isBeyondPeeledLayer, nearness, passesLayerTest, sliceMask, sliceOf } from "./layers";
import { packDirection } from "./octahedron";
import { reflectancesOf } from "./reflectances";
import { RECORD_TEXELS, renderWords } from "./tables";
import { velocityOf } from "./velocity";
import { placeVertex } from "./vertex";
import { luminance, pixelNoise, unlitLight, view } from "./view";
import {
    chooseOutputs, FACES_INWARDS, Interpolated, IS_ADDED, IS_GROUND, IS_PREMULTIPLIED, IS_UNLIT, LAYERS, Outputs,
    packVaryings, unpackVaryings, VertexInput,
} from "variant";

@vertex fn vs_main(input: VertexInput) -> Interpolated {
    return packVaryings(placeVertex(input));
}

// For a pipeline with no fragment stage.
@vertex fn onlyPosition(input: VertexInput) -> @builtin(position) @invariant vec4f {
    return placeVertex(input).clip;
}

fn fragmentAbove(leastAlpha: f32, in: Interpolated, isFrontFacing: bool) -> Fragment {
    let fragment = readFragment(in, isFrontFacing);
    if fragment.isCutOut || (!IS_GROUND && fragment.material.baseColor.a < leastAlpha) {
        discard;
    }
    return fragment;
}

// A blended surface counts where it is at least half opaque.
fn solidFragment(in: Interpolated, isFrontFacing: bool) -> Fragment {
    return fragmentAbove(0.5, in, isFrontFacing);
}

@fragment fn depth(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) {
    _ = solidFragment(in, isFrontFacing);
}

// A single-sided face that the camera sees through must not darken what is seen behind it, as in a dollhouse or a mesh
// whose winding is inverted. So light that comes from the same side as the camera passes too.
fn isOpenToLight(fragment: Fragment) -> bool {
    let toLight = view.lightPlace.xyz - fragment.position * view.lightPlace.w;
    let toCamera = view.cameraPlace.xyz - fragment.position * view.cameraPlace.w;
    return !fragment.isFront && (dot(fragment.faceNormal, toLight) > 0.0) == (dot(fragment.faceNormal, toCamera) > 0.0);
}

// A caster that lets light through covers that much less of the map, which filtering turns into a lighter shadow.
@fragment fn shadow(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) {
    let fragment = readFragment(in, isFrontFacing);
    let material = fragment.material;
    var opacity = material.baseColor.a;
    if (LAYERS & LAYER_TRANSMISSION) != 0u {
        let passing = luminance(material.baseColor.rgb * volumeTransmittance(material));
        opacity *= 1.0 - material.transmission * (1.0 - material.metallic) * passing;
    }
    if FACES_INWARDS && isOpenToLight(fragment) {
        opacity = 0.0;
    }
    if fragment.isCutOut || opacity <= pixelNoise(in.clip.xy) {
        discard;
    }
}

// ---- Transparency by pixel (layers.wgsl) ----

fn alphaOfLayer(in: Interpolated, isFrontFacing: bool) -> f32 {
    let fragment = readFragment(in, isFrontFacing);
    return select(fragment.material.baseColor.a, 0.0, fragment.isCutOut);
}

@fragment fn nextLayer(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> @location(0) vec4f {
    if alphaOfLayer(in, isFrontFacing) == 0.0 || !passesLayerTest(in.clip) {
        discard;
    }
    return vec4f(nearness(in.clip.z));
}

struct ChosenLayer {
    @location(0) nearness: vec4f,
    @builtin(frag_depth) rank: f32, // the least wins
}

// Solid fragments rank from 0 to a half, the nearest first. The others rank above them, the farthest first.
@fragment fn deepestLayer(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> ChosenLayer {
    let alpha = alphaOfLayer(in, isFrontFacing);
    if alpha == 0.0 || !isBeyondPeeledLayer(in.clip) {
        discard;
    }
    let away = dot(in.positionAndScale.xyz, view.forward) - view.depthSpan.x;
    let share = saturate(away / max(view.depthSpan.y - view.depthSpan.x, 1e-30)) * 0.49;
    return ChosenLayer(vec4f(nearness(in.clip.z)), select(0.99 - share, share, alpha > 0.995));
}

struct Slices {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
    @location(2) third: vec4f,
    @location(3) fourth: vec4f,
}

@fragment fn absorbance(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Slices {
    let own = absorbanceOf(alphaOfLayer(in, isFrontFacing));
    let slice = sliceOf(in.clip);
    return Slices(own * sliceMask(slice, 0u), own * sliceMask(slice, 1u), own * sliceMask(slice, 2u),
        own * sliceMask(slice, 3u));
}

// ---- The prepass ----

// How much a fragment adds to the exposed picture by its own light, whatever it hides.
fn glowOf(fragment: Fragment) -> f32 {
    let material = fragment.material;
    let light = select(material.emissive, unlitLight(material.baseColor.rgb), IS_UNLIT) * view.exposure;
    return max(max(light.r, light.g), light.b) * material.baseColor.a * fragment.blendScales.x;
}

// A bright spark hides nothing, but it is what the pixel shows. Without its velocity, temporal anti-aliasing would
// average it away.
@fragment fn velocity(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> @location(0) vec4f {
    let fragment = readFragment(in, isFrontFacing);
    let glow = select(0.0, glowOf(fragment), IS_ADDED || IS_PREMULTIPLIED);
    if fragment.isCutOut || (!IS_GROUND && max(fragment.material.baseColor.a, glow) < 0.5) {
        discard;
    }
    return velocityOf(fragment.position, unpackVaryings(in).previousPosition);
}

struct Normals {
    @location(0) normalRoughness: vec4f,
    @location(1) faceNormal: vec4f, // with alpha 1
    @location(2) reflectances: vec4f, // as prepass.wgsl reads them
    @location(3) velocity: vec4f,
}

@fragment fn normals(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Normals {
    let fragment = solidFragment(in, isFrontFacing);
    let m = fragment.material;
    return Normals(vec4f(m.normal, m.roughness), vec4f(fragment.faceNormal, 1.0),
        vec4f(reflectancesOf(m, fragment.toEye), packDirection(m.geometricNormal)),
        velocityOf(fragment.position, unpackVaryings(in).previousPosition));
}

// ---- Outputs and the G-buffer ----

@fragment fn outputs(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Outputs {
    let fragment = fragmentAbove(view.leastAlpha, in, isFrontFacing);
    let surface = in.identity.y;
    return chooseOutputs(
        vec4f(vec3f(dot(fragment.position, view.forward)), 1.0),
        vec4f(fragment.material.normal, 1.0),
        vec4f(fragment.material.baseColor.rgb, 1.0),
        vec4u(renderWords(view.recordTexel + surface * RECORD_TEXELS).xy, in.identity.w, surface + 1u),
        vec4f(velocityOf(fragment.position, unpackVaryings(in).previousPosition).xy, 0.0, 1.0),
    );
}

struct Attachments {
    @location(0) normalRoughness: vec4f,
    @location(1) baseMetallic: vec4f,
    @location(2) emissiveOcclusion: vec4f,
    @location(3) shape: vec4f, // the face's normal and the smooth one, if the prepass is to be made from this
}

@fragment fn gbuffer(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Attachments {
    let fragment = solidFragment(in, isFrontFacing);
    let material = fragment.material;
    let texels = encodeSurface(material, IS_UNLIT, batch.receivesShadows != 0u);
    let emitted = select(material.emissive, unlitLight(material.baseColor.rgb), IS_UNLIT) * view.lightScale;
    return Attachments(texels[0], texels[1], vec4f(min(emitted, vec3f(65000.0)), texels[2].a),
        vec4f(packDirection(fragment.faceNormal), packDirection(material.geometricNormal)));
}
