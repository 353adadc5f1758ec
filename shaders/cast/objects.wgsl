// Rays against a scene whose objects each view may move. A moved object has a tree of its own, and the ray is taken to
// where that tree holds it. So a view costs one matrix for each such object, and no tree is built again.
import { Hit, IS_SEEN, IS_SOLID, NO_INSTANCE } from "diorama/trace/scene";
import { Sequence } from "diorama/trace/random";
import { Found, Query, Ray, traverseFrom } from "diorama/trace/traverse";
import { batch, Camera, rootOfMoved, toRest } from "./table";

export fn cameraQuery() -> Query {
    return Query(false, false, true, false, IS_SOLID | IS_SEEN, Sequence());
}

// `moved` is as in Object.
export fn meetObject(camera: Camera, root: u32, moved: u32, ray: Ray, query: Query) -> Found {
    var local = ray;
    if moved != 0u {
        let rows = toRest(camera, moved);
        local.origin = vec4f(ray.origin, 1.0) * rows;
        local.direction = vec4f(ray.direction, 0.0) * rows;
    }
    return traverseFrom(root, local, query);
}

export struct Met {
    hit: Hit,
    tint: vec3f,
    moved: u32,
}

export fn meetScene(camera: Camera, ray: Ray, query: Query) -> Met {
    var met = Met(Hit(NO_INSTANCE, 0u, vec3f(0.0), ray.far), vec3f(1.0), 0u);
    // The moved ones come first, since they usually stand in front of the rest.
    for (var moved = i32(batch.movedCount); moved >= 0; moved--) {
        let rest = Ray(ray.origin, ray.near, ray.direction, met.hit.distance);
        let found = meetObject(camera, rootOfMoved(u32(moved)), u32(moved), rest, query);
        met.tint *= found.tint;
        if found.hit.instance != NO_INSTANCE {
            met = Met(found.hit, met.tint, u32(moved));
            if query.isShadow {
                break;
            }
        }
    }
    return met;
}
