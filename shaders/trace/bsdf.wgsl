// Choosing directions for the shared material model, and the one lobe that only a tracer needs: a volume's wall.
import {
    LAYER_CLEARCOAT, LAYER_DIFFUSE_TRANSMISSION, LAYER_IRIDESCENCE, LAYER_SHEEN, LAYER_TRANSMISSION, Material,
} from "diorama/pbr/material";
import { ggxDistribution, largest, PI, reflectanceOfIor, schlickWeight, unitOrZero } from "diorama/pbr/microfacet";
import {
    alphaOf, basisAbout, hasLayer, prepareShading, reflectLight, Shading, transmissionRoughness,
} from "diorama/pbr/shading";
import { reuse } from "./random";

const MIRROR = vec3f(1.0, 1.0, -1.0);
// At an index of 1 every facet would give the same direction, which has no density.
const LEAST_IOR = 1.002;

// The wall of a volume, in place of the model's thin one.
export struct Wall {
    exists: bool,
    isInside: bool, // the view is
    ior: f32,
    tint: vec3f,
}

export struct Bsdf {
    shading: Shading,
    isWall: bool,
    eta: f32,        // the index beyond the wall over that on the view's side
    wallFresnel: f32, // scales its reflection; from outside the model's own facets reflect instead
    wallShare: f32,
    wallTint: vec3f,
    front: vec3f, // the chances of the matte, glossy and clearcoat lobes,
    back: vec2f,  // and of diffuse and specular transmission
}

export fn prepareBsdf(given: Material, givenLayers: u32, view: vec3f, wall: Wall, evensChances: bool,
    brdf: texture_2d<f32>, linear: sampler) -> Bsdf {
    var material = given;
    var layers = givenLayers;
    var bsdf: Bsdf;
    material.thickness = 0.0; // paths measure it
    bsdf.isWall = wall.exists && (layers & LAYER_TRANSMISSION) != 0u;
    if bsdf.isWall && wall.isInside {
        bsdf.wallFresnel = material.specular;
        material.specular = 0.0;
        layers &= ~(LAYER_CLEARCOAT | LAYER_SHEEN | LAYER_IRIDESCENCE);
    }
    bsdf.shading = prepareShading(material, layers, view, brdf, linear);
    let albedos = bsdf.shading.albedos;
    var through = largest(albedos.transmission);
    if bsdf.isWall {
        let ior = select(max(wall.ior, LEAST_IOR), 1e3, material.ior == 0.0);
        bsdf.eta = select(ior, 1.0 / ior, wall.isInside);
        let untinted = through / max(largest(material.baseColor.rgb), 1e-20);
        bsdf.wallShare = select(untinted, material.transmission * (1.0 - material.metallic), wall.isInside);
        bsdf.wallTint = wall.tint;
        bsdf.shading.albedos.transmission = vec3f(0.0);
        through = bsdf.wallShare;
    }
    var front = vec3f(largest(albedos.diffuse + albedos.scattered + albedos.sheen), largest(albedos.specular),
        albedos.clearcoat);
    var back = vec2f(largest(albedos.diffuseTransmission), through);
    // A faint lobe may mirror something bright, which shows most where the camera sees it.
    front = select(front, sqrt(max(front, vec3f(0.0))), evensChances);
    back = select(back, sqrt(max(back, vec2f(0.0))), evensChances);
    let total = max(front.x + front.y + front.z + back.x + back.y, 1e-20);
    bsdf.front = front / total;
    bsdf.back = back / total;
    return bsdf;
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", HPG 2023.
export fn visibleFacet(view: vec3f, alpha: vec2f, u: vec2f) -> vec3f {
    let stretched = normalize(vec3f(view.xy * alpha, view.z));
    let z = 1.0 - u.x * (1.0 + stretched.z);
    let turn = 2.0 * PI * u.y - PI;
    let middle = vec3f(vec2f(cos(turn), sin(turn)) * sqrt(saturate(1.0 - z * z)), z) + stretched;
    return normalize(vec3f(middle.xy * alpha, max(middle.z, 1e-6)));
}

// The density of a visible facet, over the cosine between it and the view.
fn facetDensity(view: vec3f, facet: vec3f, alpha: vec2f) -> f32 {
    let seen = 2.0 / (view.z + length(vec3f(view.xy * alpha, view.z)));
    return select(0.0, ggxDistribution(facet, alpha) * seen, facet.z > 0.0);
}

export fn reflectionDensity(view: vec3f, light: vec3f, alpha: vec2f) -> f32 {
    return facetDensity(view, unitOrZero(view + light), alpha) / 4.0;
}

// Schlick's form takes the cosine on the air's side. Past the critical angle all is reflected.
fn wallReflectance(bsdf: Bsdf, cosine: f32) -> f32 {
    let beyond = 1.0 - (1.0 - cosine * cosine) / (bsdf.eta * bsdf.eta);
    let fresnel = mix(reflectanceOfIor(bsdf.eta), 1.0, schlickWeight(sqrt(max(beyond, 0.0))));
    return select(1.0, fresnel * bsdf.wallFresnel, beyond > 0.0);
}

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", EGSR 2007.
fn wallDensity(bsdf: Bsdf, light: vec3f, refracts: bool) -> f32 {
    let view = bsdf.shading.localView;
    let sum = view + light * select(1.0, bsdf.eta, refracts);
    let facet = unitOrZero(sum) * select(1.0, -1.0, refracts && bsdf.eta > 1.0);
    let cosines = vec2f(dot(view, facet), dot(light, facet));
    let reflectance = wallReflectance(bsdf, cosines.x);
    let spread = bsdf.eta * bsdf.eta * max(cosines.x, 0.0) * max(-cosines.y, 0.0) / max(dot(sum, sum), 1e-12);
    return facetDensity(view, facet, bsdf.shading.alpha) * select(reflectance / 4.0, (1.0 - reflectance) * spread, refracts);
}

export struct Scattering {
    value: vec3f, // the BSDF times the cosine
    density: f32, // with which sampleBsdf gives that direction, by solid angle
    crosses: bool,
}

export fn evaluateBsdf(bsdf: Bsdf, toLight: vec3f) -> Scattering {
    let shading = bsdf.shading;
    let local = toLight * shading.basis;
    let light = vec3f(local.xy, abs(local.z));
    let isFront = local.z > 0.0;
    var value = reflectLight(shading, toLight);
    var density = select(bsdf.back.x, bsdf.front.x, isFront) * light.z / PI;
    let alpha = select(vec2f(alphaOf(transmissionRoughness(shading.material))), shading.alpha, isFront);
    let glossy = select(select(bsdf.back.y, 0.0, bsdf.isWall), bsdf.front.y, isFront);
    density += glossy * reflectionDensity(shading.localView, light, alpha);
    if hasLayer(shading, LAYER_CLEARCOAT) {
        let basis = basisAbout(shading.material.clearcoatNormal);
        let overCoat = toLight * basis;
        let coatAlpha = vec2f(alphaOf(shading.material.clearcoatRoughness));
        density += select(0.0, bsdf.front.z * reflectionDensity(shading.view * basis, overCoat, coatAlpha), overCoat.z > 0.0);
    }
    if bsdf.isWall {
        // Light that a facet sends to the wrong side would meet another. Mirroring it back loses none.
        let wall = wallDensity(bsdf, local, !isFront) + wallDensity(bsdf, local * MIRROR, !isFront);
        density += bsdf.back.y * wall;
        value += select(bsdf.wallTint, vec3f(1.0), isFront) * (bsdf.wallShare * wall);
    }
    return Scattering(value, density, !isFront && hasLayer(shading, LAYER_TRANSMISSION | LAYER_DIFFUSE_TRANSMISSION));
}

fn crossWall(bsdf: Bsdf, facet: vec3f, u: f32) -> vec3f {
    let view = bsdf.shading.localView;
    if u < wallReflectance(bsdf, dot(view, facet)) {
        let reflected = reflect(-view, facet);
        return vec3f(reflected.xy, abs(reflected.z));
    }
    let refracted = refract(-view, facet, 1.0 / bsdf.eta);
    return vec3f(refracted.xy, -abs(refracted.z));
}

// About the z axis, with a density of z over pi.
export fn cosineDirection(u: vec2f) -> vec3f {
    let turn = 2.0 * PI * u.y - PI;
    return vec3f(vec2f(cos(turn), sin(turn)) * sqrt(u.x), sqrt(1.0 - u.x));
}

// A unit vector, or zero where a facet reflects into the surface.
export fn sampleBsdf(bsdf: Bsdf, u: vec3f) -> vec3f {
    let shading = bsdf.shading;
    // The lobes lie along u.x in this order: matte, diffuse transmission, specular transmission, clearcoat, glossy.
    var ends = vec4f(bsdf.front.x, bsdf.back, bsdf.front.z);
    ends += vec4f(0.0, ends.xyz);
    ends += vec4f(0.0, 0.0, ends.xy);
    let isPast = vec4f(u.x) >= ends;
    let starts = select(vec4f(0.0), ends, isPast);
    let stops = select(ends, vec4f(1.0), isPast);
    let v = vec2f(reuse(u.x, max(largest(starts.xyz), starts.w), min(min(stops.x, stops.y), min(stops.z, stops.w))), u.y);
    if !isPast.y {
        return shading.basis * (cosineDirection(v) * select(vec3f(1.0), MIRROR, isPast.x));
    }
    var basis = shading.basis;
    var alpha = shading.alpha;
    let transmits = hasLayer(shading, LAYER_TRANSMISSION) && !isPast.z;
    if transmits && !bsdf.isWall {
        alpha = vec2f(alphaOf(transmissionRoughness(shading.material)));
    } else if hasLayer(shading, LAYER_CLEARCOAT) && isPast.z && !isPast.w {
        basis = basisAbout(shading.material.clearcoatNormal);
        alpha = vec2f(alphaOf(shading.material.clearcoatRoughness));
    }
    let view = shading.view * basis;
    let facet = visibleFacet(view, alpha, v);
    if transmits && bsdf.isWall {
        return unitOrZero(basis * crossWall(bsdf, facet, u.z));
    }
    let light = reflect(-view, facet);
    return select(vec3f(0.0), unitOrZero(basis * select(light, light * MIRROR, transmits)), light.z > 0.0);
}
