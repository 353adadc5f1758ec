// One thread follows all of a pixel's paths, and starts the next as soon as one ends, so that threads stay busy together.
// Novák, Havran and Dachsbacher, "Path Regeneration for Interactive Path Tracing", 2010.
import { hash } from "diorama/render/hash";
import { addLight, clearPixel } from "./film";
import { escape, interact, Path, scattersOnTheWay, Shadow, startPath } from "./path";
import { firstSequence, Sequence } from "./random";
import { indexInStrip, IS_SEEN, IS_SOLID, isInStrip, NO_INSTANCE, trace } from "./scene";
import { castRay } from "./see_through";
import { Query, shadowQuery } from "./traverse";

fn hasEnded(path: Path) -> bool {
    return !any(path.throughput > vec3f(0.0));
}

fn arriving(shadow: Shadow) -> vec3f {
    if !any(shadow.light > vec3f(0.0)) {
        return vec3f(0.0);
    }
    let found = castRay(shadow.ray, shadowQuery(shadow.isPunctual));
    return select(vec3f(0.0), shadow.light * found.tint, found.hit.instance == NO_INSTANCE);
}

fn advance(path: ptr<function, Path>, pixel: u32) {
    let chances = Sequence(hash((*path).sequence.seed + (*path).bounces), (*path).sequence.index);
    let isFromCamera = (*path).bounces == 0u;
    let needs = IS_SOLID | select(0u, IS_SEEN, isFromCamera);
    let hit = castRay((*path).ray, Query(false, false, isFromCamera, false, needs, chances)).hit;
    let earlier = (*path).light;
    var shadow: Shadow;
    if hit.instance == NO_INSTANCE {
        escape(path);
    } else if !scattersOnTheWay(path, hit) {
        shadow = interact(path, hit, pixel);
    }
    if (*path).round > 0u {
        (*path).light = earlier;
        (*path).throughput = vec3f(0.0);
    }
    (*path).light += vec4f(arriving(shadow), 0.0);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let place = vec2u(thread.x, thread.y + trace.firstRow);
    if !isInStrip(place) {
        return;
    }
    let pixel = indexInStrip(place);
    if trace.firstSample == 0u {
        clearPixel(pixel);
    }
    var sequence = firstSequence(place.y * trace.size.x + place.x, trace.seed, trace.firstSample);
    var path: Path;
    var round = 0u;
    while sequence.index < trace.endSample {
        if hasEnded(path) {
            let light = select(path.light, vec4f(0.0), round == 0u);
            path = startPath(place, sequence, round);
            path.light = light;
        }
        advance(&path, pixel);
        if hasEnded(path) {
            round = select(round + 1u, 0u, round == trace.shadowRounds);
        }
        if hasEnded(path) && round == 0u {
            addLight(pixel, path.light);
            sequence.index++;
        }
    }
}
