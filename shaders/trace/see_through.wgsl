// A single-sided face that the camera sees through lets light through as well. So a dollhouse is lit from outside,
// while a room that is seen from inside stays sealed, and so does the far side of a solid, which the camera cannot see.
import { Sequence } from "./random";
import { Hit, IS_SOLID, isSet, MAY_BE_SEEN_THROUGH, NO_INSTANCE, readInstance, trace } from "./scene";
import { placeOf } from "./shapes";
import { Found, Query, Ray, toCamera, traverse } from "./traverse";
import { HAS_OPEN_FACES } from "variant";

// From the camera to the point, if it lies ahead on a face that is turned away. Otherwise it has no length.
fn lineOfSight(hit: Hit) -> Ray {
    if hit.instance == NO_INSTANCE || !isSet(readInstance(hit.instance).flags, MAY_BE_SEEN_THROUGH) {
        return Ray();
    }
    let place = placeOf(hit, readInstance(hit.instance));
    let back = toCamera(place.position);
    let reach = select(0.0, 0.9999, dot(back, place.faceNormal) < 0.0 && dot(back, trace.forward) < 0.0);
    return Ray(place.position + back, 0.0, -back, reach);
}

// Up to three rays: the one that is asked for; one from the camera, if that met the kind of face in question; and if
// the camera sees it, the first again without such faces. It is a loop so that the kernel has the traversal once.
export fn castRay(ray: Ray, query: Query) -> Found {
    if !HAS_OPEN_FACES {
        return traverse(ray, query);
    }
    var found: Found;
    var next = ray;
    var asked = query;
    for (var turn = 0; turn < 3; turn++) {
        let met = traverse(next, asked);
        if turn == 1 {
            next = ray;
            asked = query;
            asked.skipsTurnedAway = true;
        } else {
            found = met;
            next = lineOfSight(met.hit);
            asked = Query(true, true, true, false, IS_SOLID, Sequence());
        }
        if select(next.far == 0.0, met.hit.instance != NO_INSTANCE, turn == 1) {
            break;
        }
    }
    return found;
}
