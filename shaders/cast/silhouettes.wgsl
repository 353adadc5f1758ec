// The pixels that each object would have if it were alone, in the picture and in the eight pictures round it.
import { NO_INSTANCE } from "diorama/trace/scene";
import { layersBeyond } from "diorama/trace/traverse";
import { rayAt } from "./lens";
import { cameraQuery, meetObject } from "./objects";
import { batch, readCamera, readObject } from "./table";
import { BEYOND, FRAMED, tally } from "./tally";

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let band = vec2u(batch.size.x, batch.rowCount);
    if any(thread.xy >= 3u * band) {
        return;
    }
    let picture = vec2i(thread.xy / band) - 1;
    let pixel = picture * vec2i(batch.size) + vec2i(thread.xy % band + vec2u(0u, batch.firstRow));
    let camera = readCamera(thread.z);
    let ray = rayAt(camera, vec2f(pixel) + 0.5);
    layersBeyond = 0.0;
    for (var number = 1u; number <= batch.objectCount; number++) {
        let object = readObject(number);
        if meetObject(camera, object.root, object.moved, ray, cameraQuery()).hit.instance != NO_INSTANCE {
            tally(camera, number, select(BEYOND, FRAMED, all(picture == vec2i(0))), pixel);
        }
    }
}
