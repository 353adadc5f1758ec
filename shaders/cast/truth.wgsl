// The kernel for every output but the colour, which lights nothing and so compiles sooner. z counts the views.
import { NO_INSTANCE } from "diorama/trace/scene";
import { layersBeyond } from "diorama/trace/traverse";
import { rayAt } from "./lens";
import { cameraQuery, meetScene } from "./objects";
import { storeTruth, wantsMaterial } from "./outputs";
import { Point, pointOf } from "./point";
import { batch, readCamera } from "./table";

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= batch.size.x || thread.y >= batch.rowCount {
        return;
    }
    let camera = readCamera(thread.z);
    let ray = rayAt(camera, vec2f(vec2u(thread.x, thread.y + batch.firstRow)) + 0.5);
    layersBeyond = 0.0;
    let met = meetScene(camera, ray, cameraQuery());
    var point: Point;
    if met.hit.instance != NO_INSTANCE && wantsMaterial() {
        point = pointOf(camera, met, ray.direction);
    }
    storeTruth(camera, thread, met.hit, point);
}
