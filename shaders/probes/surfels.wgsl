// Lighting a point from one probe. What the probe saw is reduced to a few small patches of surface, called surfels,
// and each is a lamp. Unlike one colour for each direction, they give every point round the probe a light of its own:
// Dachsbacher and Stamminger, "Reflective Shadow Maps", I3D 2005. Their weights are made to sum to 1, so a room whose
// walls are equally bright gives just that light, also where some of it is hidden from the probe.
import { PI } from "diorama/pbr/microfacet";
import { luminance, view } from "diorama/render/view";
import { directionOnFace } from "./layout";
import { skyRadiance } from "features";

export const SURFELS_ACROSS = 6; // a face
export const SURFELS = 6 * SURFELS_ACROSS * SURFELS_ACROSS; // as DIO_PROBE_SURFELS

// Each probe has a row of each.
// From the probe in its units, and the share that is sky.
export @group(1) @binding(10) var surfelPlaces: texture_2d<f32>;
// The normal times the area over the squared distance, and the luminance of the sky that way, even if it is hidden.
export @group(1) @binding(11) var surfelAreas: texture_2d<f32>;
// Of the share that is not sky, and the solid angle from the probe.
export @group(1) @binding(12) var surfelLights: texture_2d<f32>;

export fn faceOfSurfel(surfel: i32) -> i32 {
    return surfel / (SURFELS_ACROSS * SURFELS_ACROSS);
}

export fn cellOfSurfel(surfel: i32) -> vec2i {
    return vec2i(surfel, surfel / SURFELS_ACROSS) % SURFELS_ACROSS;
}

export fn directionOfSurfel(surfel: i32) -> vec3f {
    let place = (vec2f(cellOfSurfel(surfel)) + 0.5) * 2.0 / f32(SURFELS_ACROSS) - 1.0;
    return normalize(directionOnFace(faceOfSurfel(surfel), place));
}

// As blurred as a surfel is wide.
export fn skyLight(direction: vec3f) -> vec3f {
    return min((skyRadiance(direction, 0.3) + view.ambient) * view.lightScale, vec3f(60000.0));
}

// Each has the light of surfaces, and in w the share of the open sky's light that arrives.
export struct Lobes {
    diffuse: vec4f,
    glossy: vec4f,
}

// Weighted sums over the surfels.
struct Sums {
    light: vec4f, // of surfaces, and the weight
    sky: vec3f, // that shows
    openSky: vec2f, // the sky's luminance and its weight, if nothing were in the way
}

fn added(sums: Sums, light: vec3f, sky: vec3f, weight: f32, openSky: f32, openWeight: f32) -> Sums {
    return Sums(sums.light + vec4f(light, 1.0) * weight, sums.sky + sky * weight,
        sums.openSky + vec2f(openSky, 1.0) * openWeight);
}

// In the open, the sky is best left to the environment's own cubes, which are sharper. Through a window it has the
// colour of the part that shows. So the less of it arrives, the more of that is counted with the surfaces.
fn meanOf(sums: Sums, lightFactor: f32) -> vec4f {
    let weight = max(sums.light.a, 1e-20);
    let share = select(1.0, saturate(luminance(sums.sky) / weight * sums.openSky.y / (sums.openSky.x * lightFactor)),
        sums.openSky.x > 0.0);
    return vec4f((sums.light.rgb * lightFactor + sums.sky * (1.0 - share)) / weight, share * share);
}

// `position` is from the probe, in its units. The glossy lobe is a spherical Gaussian round `mirrored`.
export fn gatherSurfels(row: i32, lightFactor: f32, position: vec3f, normal: vec3f, mirrored: vec3f, sharpness: f32)
    -> Lobes {
    var diffuse: Sums;
    var glossy: Sums;
    for (var i = 0; i < SURFELS; i++) {
        let place = textureLoad(surfelPlaces, vec2i(i, row), 0);
        let area = textureLoad(surfelAreas, vec2i(i, row), 0);
        let held = textureLoad(surfelLights, vec2i(i, row), 0);
        let offset = place.xyz - position;
        let ownSquared = dot(place.xyz, place.xyz);
        let squared = max(dot(offset, offset), 1e-8);
        let toSurfel = offset * inverseSqrt(squared);
        let fromProbe = place.xyz * inverseSqrt(ownSquared);
        // The form factor of a disc: Wallace et al., "A Ray Tracing Algorithm for Progressive Radiosity", 1989.
        let formFactor = max(dot(normal, toSurfel), 0.0) * max(-dot(area.xyz, toSurfel), 0.0) /
            (PI * squared / ownSquared + length(area.xyz));
        let ifFar = max(dot(normal, fromProbe), 0.0) * held.a / PI;
        var sky = vec3f(0.0);
        if place.w > 0.0 {
            sky = skyLight(toSurfel) * place.w;
        }
        let lobe = exp(sharpness * (vec2f(dot(mirrored, toSurfel), dot(mirrored, fromProbe)) - 1.0)) + 1e-6;
        // A little of what the probe itself gets stands in where no surfel faces the point.
        diffuse = added(diffuse, held.rgb, sky, formFactor + 0.01 * ifFar, area.w, ifFar);
        glossy = added(glossy, held.rgb, sky, formFactor * lobe.x + 0.01 * ifFar * lobe.y, area.w, ifFar * lobe.y);
    }
    return Lobes(meanOf(diffuse, lightFactor), meanOf(glossy, lightFactor));
}
