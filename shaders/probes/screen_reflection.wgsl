// Following a mirrored ray through the view's own depth, to the light that the last render showed there: McGuire and
// Mara, "Efficient GPU Screen-Space Ray Tracing", JCGT 2014.
import { prepassDepth, prepassPoint, PrepassPoint, prepassSize } from "diorama/render/prepass";
import { uvOf } from "diorama/render/velocity";
import { linearSampler, pixelSizeAt, unproject, view } from "diorama/render/view";
import { extentAt } from "./grid";

const STEPS = 24;
const HALVINGS = 5;

@group(1) @binding(9) var lastPicture: texture_2d<f32>;

// In pixels, with the depth buffer's value. A straight line in the world is straight in these too.
fn onScreen(position: vec3f) -> vec3f {
    let clip = view.viewProjection * vec4f(position, 1.0);
    return vec3f((uvOf(clip) + 0.5) * vec2f(prepassSize()), clip.z / clip.w);
}

// Where the ray leaves the picture, or comes near the eye, or has gone far.
fn endOfRay(start: vec3f, direction: vec3f) -> vec3f {
    let approach = select(max(-dot(direction, view.forward), 0.0), 0.0, view.isOrthographic != 0u);
    let reach = min(20.0 * extentAt(start), 0.95 * max(dot(start, view.forward), 1e-9) / max(approach, 1e-20));
    let first = onScreen(start);
    let span = onScreen(start + direction * reach) - first;
    let room = select(first.xy, vec2f(prepassSize()) - first.xy, span.xy > vec2f(0.0)) / max(abs(span.xy), vec2f(1e-6));
    return first + span * saturate(min(room.x, room.y) * 0.999);
}

fn isBehindSurface(point: vec3f) -> bool {
    let surface = prepassDepth(clamp(vec2i(point.xy), vec2i(0), vec2i(prepassSize()) - 1));
    return select(point.z > surface, point.z < surface, view.isReversed != 0u);
}

// With its weight, which is 0 if the ray only passed behind something there, and fades at the picture's border.
fn lightAtHit(point: vec3f, direction: vec3f) -> vec4f {
    let hit = prepassPoint(vec2i(point.xy));
    let gap = abs(dot(unproject(point.xy, prepassSize(), point.z) - hit.position, hit.faceNormal));
    if !hit.isPresent || gap > 4.0 * pixelSizeAt(hit.position) || dot(hit.faceNormal, direction) > 0.0 {
        return vec4f(0.0);
    }
    let uv = uvOf(view.previousViewProjection * vec4f(hit.position + view.eyeShift, 1.0));
    let light = textureSampleLevel(lastPicture, linearSampler, uv + 0.5, 0.0);
    return light * saturate((0.5 - max(abs(uv.x), abs(uv.y))) * 16.0);
}

// Premultiplied by how far it can be trusted.
export fn reflectionOnScreen(here: PrepassPoint, direction: vec3f) -> vec4f {
    let start = here.position + here.faceNormal * (1.5 * pixelSizeAt(here.position));
    let first = onScreen(start);
    let last = endOfRay(start, direction);
    var wasBehind = false;
    for (var i = 1; i <= STEPS; i++) {
        let even = vec2f(f32(i - 1), f32(i)) / f32(STEPS);
        var span = even * sqrt(even); // what is near matters most
        let isBehind = isBehindSurface(mix(first, last, span.y));
        if isBehind && !wasBehind {
            for (var j = 0; j < HALVINGS; j++) {
                let middle = (span.x + span.y) / 2.0;
                span = select(vec2f(middle, span.y), vec2f(span.x, middle), isBehindSurface(mix(first, last, middle)));
            }
            let light = lightAtHit(mix(first, last, span.y), direction);
            if light.a > 0.0 {
                return light;
            }
        }
        wasBehind = isBehind;
    }
    return vec4f(0.0);
}
