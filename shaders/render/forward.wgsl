// The passes that light surfaces as they draw them.
import { encode } from "diorama/pbr/output";
import { batch } from "./batch";
import { Fragment, readFragment } from "./fragment";
import { groundDarkness, imageLight, lightPoint } from "./lighting";
import { LitPoint } from "./lit_point";
import { toneMapped, toPerceptual } from "./perceptual";
import { placeVertex } from "./vertex";
import { clarityAt, unlitLight, view } from "./view";
import { layerWeights } from "features";
import {
    DEBUG_VIEW, HAS_FOG, Interpolated, IS_ADDED, IS_BARE, IS_GROUND, IS_PEELED, IS_PREMULTIPLIED, IS_UNLIT,
    packVaryings, VertexInput,
} from "variant";

const VIEW_DEBUG_NORMALS = 1u;
const VIEW_DEBUG_DEPTH = 2u;

// The attachments of the HDR image (src/render/draw/image.h). Both are premultiplied.
struct Shaded {
    @location(0) light: vec4f,
    @location(1) unlitShare: vec4f,
}

@vertex fn vs_main(input: VertexInput) -> Interpolated {
    return packVaryings(placeVertex(input));
}

fn debugColor(fragment: Fragment) -> vec3f {
    if DEBUG_VIEW == VIEW_DEBUG_NORMALS {
        return fragment.material.normal * 0.5 + 0.5;
    }
    let depth = dot(fragment.position, view.forward) - view.depthSpan.x;
    return vec3f(1.0 - saturate(depth / max(view.depthSpan.y - view.depthSpan.x, 1e-30)));
}

// As if the material's alpha were 1.
fn colorOf(fragment: Fragment, pixel: vec2f) -> vec4f {
    let material = fragment.material;
    let at = LitPoint(fragment.position, fragment.toEye, fragment.faceNormal, pixel, batch.receivesShadows != 0u);
    if IS_GROUND {
        return vec4f(0.0, 0.0, 0.0, groundDarkness(material.geometricNormal, at));
    }
    if IS_UNLIT {
        return imageLight(vec4f(unlitLight(material.baseColor.rgb), 1.0), fragment.position);
    }
    if IS_BARE { // as glTF says of points and lines that have no normals
        return imageLight(vec4f(material.baseColor.rgb + material.emissive, 1.0), fragment.position);
    }
    return imageLight(lightPoint(material, at), fragment.position);
}

fn shade(in: Interpolated, isFrontFacing: bool) -> Shaded {
    let fragment = readFragment(in, isFrontFacing);
    let weights = layerWeights(in.clip, fragment.material.baseColor.a); // of its light, and of its alpha
    if fragment.isCutOut || (IS_PEELED && weights.x == 0.0) {
        discard;
    }
    if DEBUG_VIEW != 0u && !IS_GROUND {
        return Shaded(vec4f(debugColor(fragment), 1.0), vec4f(0.0));
    }
    let scales = fragment.blendScales;
    var light = colorOf(fragment, in.clip.xy) * weights.xxxy * scales.xxxy;
    if IS_ADDED || IS_PREMULTIPLIED { // the fog's own light replaces only what the surface hides
        let fog = imageLight(vec4f(0.0, 0.0, 0.0, 1.0), fragment.position).rgb;
        light = vec4f(max(light.rgb - fog * weights.x * (scales.x - scales.y), vec3f(0.0)), light.a);
    }
    let hiding = weights.x * scales.y;
    let unlit = select(0.0, hiding, IS_UNLIT && !IS_GROUND) * select(1.0, clarityAt(fragment.position), HAS_FOG);
    return Shaded(light, vec4f(unlit, 0.0, 0.0, light.a));
}

@fragment fn radiance(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Shaded {
    return shade(in, isFrontFacing);
}

// For MSAA to average; backdrop.wgsl turns it back.
@fragment fn resolvable(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> Shaded {
    let shaded = shade(in, isFrontFacing);
    return Shaded(toPerceptual(shaded.light, 0.0), shaded.unlitShare);
}

// For a model in the caller's own pass, where no tone map follows.
@fragment fn display(in: Interpolated, @builtin(front_facing) isFrontFacing: bool) -> @location(0) vec4f {
    let shaded = shade(in, isFrontFacing);
    let unlitShare = shaded.unlitShare.r * f32(view.keepsUnlit);
    return vec4f(encode(toneMapped(shaded.light, unlitShare), view.encoding), 1.0) * shaded.light.a;
}
