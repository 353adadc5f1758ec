// Copies the points at which light is gathered out of the prepass.
import { fittedGgxAlbedo, grazingShare, roundLobe } from "diorama/pbr/microfacet";
import { prepassPoint } from "diorama/render/prepass";
import { skyIrradiance, skyRadiance } from "diorama/render/sky_light";
import { directionToEye, luminance, view } from "diorama/render/view";
import { indexOf, isOnGrid, PackedPoint, packPoint, Point } from "./point";

@group(1) @binding(4) var velocities: texture_2d<f32>;
@group(2) @binding(0) var<storage, read_write> chosenPoints: array<PackedPoint>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    if !isOnGrid(cell) {
        return;
    }
    let pixel = thread.xy * view.indirect.stride;
    let seen = prepassPoint(vec2i(pixel));
    var packed: PackedPoint;
    if seen.isPresent {
        let toEye = directionToEye(seen.position);
        let facets = fittedGgxAlbedo(max(dot(seen.normal, toEye), 0.002), seen.roughness);
        let lobe = roundLobe(seen.normal, toEye, seen.roughness, grazingShare(seen.headOnShare, 1.0, facets));
        let sky = vec2f(luminance(skyIrradiance(seen.smoothNormal)),
            luminance(skyRadiance(lobe.direction, lobe.roughness)));
        let remoteness = textureLoad(velocities, min(pixel, textureDimensions(velocities) - 1u), 0).a;
        packed = packPoint(Point(seen.position, seen.normal, seen.smoothNormal, seen.faceNormal, seen.roughness,
            seen.headOnShare, seen.specularShare, (sky + luminance(view.ambient)) * view.lightScale, remoteness, true));
    }
    chosenPoints[indexOf(cell)] = packed;
}
