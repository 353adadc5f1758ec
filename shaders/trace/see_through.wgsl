// A single-sided face that the camera sees through lets light through as well. So a dollhouse is lit from outside. A
// room that is seen from inside stays sealed, and so does the far side of a solid, which the camera cannot see.
import { Sequence } from "./random";
import { Hit, IS_SOLID, isSet, MAY_BE_SEEN_THROUGH, NO_INSTANCE, readInstance, trace } from "./scene";
import { placeOf } from "./shapes";
import { Found, Query, Ray, traverse } from "./traverse";
import { HAS_OPEN_FACES } from "variant";

const MOST_TURNS = 9; // enough for three open faces in a row

// From a point to the camera; for an orthographic one, to the plane in which its view begins.
fn toCamera(position: vec3f) -> vec3f {
    let fromEye = position - trace.eye;
    if any(trace.clipW.xyz != vec3f(0.0)) {
        return -fromEye;
    }
    let slope = dot(trace.clipZ.xyz, trace.forward);
    return trace.forward * (select(0.0, trace.clipW.w, slope < 0.0) - dot(trace.clipZ, vec4f(fromEye, 1.0))) / slope;
}

// From the camera to the point, if it lies ahead on a face that is turned away. Otherwise it has no length. It goes a
// little further, to find the other side of a sheet that is made of two faces.
fn lineOfSight(hit: Hit) -> Ray {
    if hit.instance == NO_INSTANCE || !isSet(readInstance(hit.instance).flags, MAY_BE_SEEN_THROUGH) {
        return Ray();
    }
    let place = placeOf(hit, readInstance(hit.instance));
    let back = toCamera(place.position);
    let reach = select(0.0, 1.0001, dot(back, place.faceNormal) < 0.0 && dot(back, trace.forward) < 0.0);
    return Ray(place.position + back, 0.0, -back, reach);
}

// The ray and a line of sight to what it met take turns, in a loop so that the kernel has the traversal once. Past a face
// that the camera sees, the ray goes on. A shadow ray first starts again, since it may have passed a nearer one.
export fn castRay(ray: Ray, query: Query) -> Found {
    if !HAS_OPEN_FACES {
        return traverse(ray, query);
    }
    var found = Found(Hit(), vec3f(1.0));
    var rest = ray;
    var next = ray;
    var asked = query;
    for (var turn = 0; turn < MOST_TURNS && (turn == 0 || next.far != 0.0); turn++) {
        let met = traverse(next, asked);
        if turn % 2 == 0 {
            found = Found(met.hit, min(met.tint, found.tint));
            next = lineOfSight(met.hit);
            asked = Query(true, true, true, false, IS_SOLID, Sequence());
        } else {
            rest.near = select(found.hit.distance, ray.near, query.isShadow && turn == 1);
            next = rest;
            next.far *= f32(met.hit.instance == NO_INSTANCE);
            asked = query;
            asked.wantsNearest = true;
        }
    }
    return found;
}
