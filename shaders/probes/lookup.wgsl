// The probes' light at a surface that is being shaded (src/render/draw/features.h).
import { Gathered, nothingGathered } from "diorama/render/gathered";
import { LitPoint } from "diorama/render/lit_point";
import { distanceToEye, view } from "diorama/render/view";
import { bestProbe, irradianceAt } from "./layout";
import { mirrorShare, reflectionIn } from "./reflection";

@group(0) @binding(26) var probeLight: texture_2d<u32>; // from resolve.wgsl

const NO_SURFACE = 0xFFFFFFFFu;

fn gatheredOf(diffuse: vec4f, specular: vec4f) -> Gathered {
    var found = nothingGathered();
    found.diffuse = vec4f(diffuse.rgb / view.lightScale, diffuse.a);
    found.specular = vec4f(specular.rgb / view.lightScale, specular.a);
    return found;
}

fn wordsAt(pixel: vec2i) -> vec4u {
    return textureLoad(probeLight, clamp(pixel, vec2i(0), vec2i(textureDimensions(probeLight)) - 1), 0);
}

// For opaque surfaces. The map has each pixel's centre, and a sample beside an outline takes a neighbour's light.
export fn fromPixel(at: LitPoint) -> Gathered {
    var words = wordsAt(vec2i(at.pixel));
    for (var i = 0; i < 9 && words.x == NO_SURFACE; i++) {
        words = wordsAt(vec2i(at.pixel) + vec2i(i % 3, i / 3) - 1);
    }
    if words.x == NO_SURFACE || !at.receivesShadows {
        return nothingGathered();
    }
    return gatheredOf(vec4f(unpack2x16float(words.x), unpack2x16float(words.y)),
        vec4f(unpack2x16float(words.z), unpack2x16float(words.w)));
}

// For glass and blended surfaces, which the map does not have.
export fn fromBestProbe(at: LitPoint, normal: vec3f, roughness: f32) -> Gathered {
    if !at.receivesShadows {
        return nothingGathered();
    }
    let probe = bestProbe(at.position, at.faceNormal, max(distanceToEye(at.position), 1e-30));
    let mirrored = reflect(-at.toEye, normal);
    var specular = irradianceAt(probe, mirrored);
    if mirrorShare(roughness) > 0.0 {
        specular = mix(specular, reflectionIn(probe, at.position, at.faceNormal, mirrored, specular),
            mirrorShare(roughness));
    }
    return gatheredOf(irradianceAt(probe, normal), specular);
}
