// The kernel for one sample of every pixel's colour, and for the other outputs if that sample is the centre. z counts
// the views. A ray goes through blended surfaces and glass from front to back, until it meets something opaque.
import { largest } from "diorama/pbr/microfacet";
import { Shading, transmissionRoughness, transmittedFraction } from "diorama/pbr/shading";
import { refracted } from "diorama/pbr/transmission";
import { unitOr } from "diorama/render/view";
import { IS_UNLIT, isSet, NO_INSTANCE } from "diorama/trace/scene";
import { FAR, layersBeyond, Ray } from "diorama/trace/traverse";
import { develop, Sight, sights } from "./film";
import { rayAt } from "./lens";
import { reflectedLight, shadingOf } from "./light";
import { cameraQuery, meetScene } from "./objects";
import { indexOf, storeTruth } from "./outputs";
import { Point, pointOf } from "./point";
import { batch, Camera, readCamera } from "./table";

const MOST_LAYERS = 32;

var<private> isInVolume: bool;

// The ray bends, and goes as far as the material is thick. It starts just outside, since paint may lie on the glass.
fn intoVolume(point: Point, shading: Shading) -> Ray {
    let direction = refracted(shading, point.material.ior);
    let lift = 4.0 * point.margin;
    layersBeyond = 2.0 * lift / max(-dot(direction, point.faceNormal), 0.05);
    return Ray(point.position + point.faceNormal * lift, 0.0, direction, point.material.thickness);
}

// From there it goes on away from the eye, as in the rasterisers: most glass has parallel sides.
fn outOfVolume(camera: Camera, inside: Ray) -> Ray {
    let exit = inside.origin + inside.direction * inside.far;
    layersBeyond = max(layersBeyond - inside.far, 0.0);
    let onward = select(unitOr(exit - camera.eye, camera.axes[2]), camera.axes[2], camera.isOrthographic);
    return Ray(exit, 0.0, onward, FAR);
}

fn addLayer(sight: ptr<function, Sight>, ray: ptr<function, Ray>, camera: Camera, point: Point) {
    let share = (*sight).through * point.opacity;
    var passing = vec3f(0.0);
    if isSet(point.flags, IS_UNLIT) {
        (*sight).light += share * point.material.baseColor.rgb * select(camera.exposure, 1.0, batch.keepsUnlit != 0u);
        (*sight).unlit += largest(share) * f32(batch.keepsUnlit);
    } else {
        let shading = shadingOf(point, -normalize((*ray).direction));
        (*sight).light += share * reflectedLight(camera, point, shading) * camera.exposure;
        passing = transmittedFraction(shading);
        if largest(passing) > 0.0 {
            (*sight).roughness = max((*sight).roughness, transmissionRoughness(shading.material));
            if point.material.thickness > 0.0 {
                *ray = intoVolume(point, shading);
                isInVolume = true;
            }
        }
    }
    (*sight).through *= mix(vec3f(1.0), passing, point.opacity);
    (*sight).open *= 1.0 - point.opacity;
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= batch.size.x || thread.y >= batch.rowCount {
        return;
    }
    let camera = readCamera(thread.z);
    var ray = rayAt(camera, vec2f(vec2u(thread.x, thread.y + batch.firstRow)) + 0.5 + batch.jitter);
    var sight = Sight(vec3f(0.0), 1.0, vec3f(1.0), 0.0, vec3f(0.0), 0.0);
    let hasRay = ray.far > 0.0;
    isInVolume = false;
    layersBeyond = 0.0;
    for (var layer = 0; layer < MOST_LAYERS; layer++) {
        let met = meetScene(camera, ray, cameraQuery());
        var point: Point;
        if met.hit.instance != NO_INSTANCE {
            point = pointOf(camera, met, ray.direction);
        }
        if layer == 0 {
            storeTruth(camera, thread, met.hit, point);
        }
        if met.hit.instance == NO_INSTANCE {
            if !isInVolume {
                break;
            }
            ray = outOfVolume(camera, ray);
            isInVolume = false;
            continue;
        }
        // A little further, since a ray along an edge meets both of its triangles.
        layersBeyond = met.hit.distance * 1.000002;
        addLayer(&sight, &ray, camera, point);
        if largest(sight.through) < 1e-3 {
            sight.through = vec3f(0.0);
            sight.open = 0.0;
            break;
        }
    }
    sight.direction = select(vec3f(0.0), normalize(ray.direction), hasRay);
    if batch.showsSky != 0u {
        sights[indexOf(thread)] = sight;
    } else {
        develop(sight, camera, indexOf(thread), vec3f(0.0), vec3f(0.0));
    }
}
