// The means of a point's samples, as the gather leaves them.
import { packHalves, unpackHalves } from "./light";

export struct LobeSamples {
    arriving: vec4f, // all light, and in w the luminance of what comes straight from the sky
    open: vec4f,     // the sky's light if nothing were in the way, and in w the mean square of the estimate's luminance
}

export struct Samples {
    diffuse: LobeSamples,
    specular: LobeSamples,
    shape: vec4f, // as in light.wgsl
    count: f32,
    enclosure: f32, // the share of the diffuse rays that met a surface
}

export struct PackedSamples {
    diffuse: vec4u,
    specular: vec4u,
    shape: vec2u,
    counts: u32, // with the enclosure
    allotted: u32, // how many samples it is to have
}

// A square would overflow a half float.
fn packLobe(lobe: LobeSamples) -> vec4u {
    return packHalves(lobe.arriving, vec4f(lobe.open.rgb, sqrt(lobe.open.w)));
}

fn unpackLobe(words: vec4u) -> LobeSamples {
    let open = unpackHalves(words.zw);
    return LobeSamples(unpackHalves(words.xy), vec4f(open.rgb, open.w * open.w));
}

export fn packSamples(samples: Samples, allotted: u32) -> PackedSamples {
    let rest = packHalves(samples.shape, vec4f(samples.count, samples.enclosure, 0.0, 0.0));
    return PackedSamples(packLobe(samples.diffuse), packLobe(samples.specular), rest.xy, rest.z, allotted);
}

export fn unpackSamples(packed: PackedSamples) -> Samples {
    let last = unpack2x16float(packed.counts);
    return Samples(unpackLobe(packed.diffuse), unpackLobe(packed.specular), unpackHalves(packed.shape), last.x, last.y);
}
