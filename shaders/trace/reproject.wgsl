// Carrying the film's light over a move of the camera. What the last picture showed of the same point becomes a prior,
// which counts as some more samples. It fades as real ones arrive, so a film at rest ends as if there had been none.
import { velocityOf } from "diorama/render/velocity";
import { unproject, view } from "diorama/render/view";

struct Reproject {
    size: vec2u,
    pastSize: vec2u, // zero if the last picture is of no use
    samples: f32,
}

@group(1) @binding(0) var<uniform> job: Reproject;
@group(1) @binding(1) var<storage> lightSums: array<vec4f>;
@group(1) @binding(2) var<storage> covers: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> priors: array<vec4f>; // the mean light of hits, and its weight in samples
@group(1) @binding(4) var<storage, read_write> pasts: array<vec4f>;  // the same, of the last picture
@group(1) @binding(5) var<storage, read_write> pastRemoteness: array<f32>;
@group(1) @binding(6) var<storage, read_write> blendedSums: array<vec4f>;

const MOST_WEIGHT = 16.0; // more would blur, and drag highlights along
const FADED_BY = 64.0; // samples
const SAME_SURFACE = 0.05; // in remoteness

fn velocityAt(place: vec2u, depth: f32) -> vec4f {
    let position = unproject(vec2f(place) + 0.5, job.size, depth);
    return velocityOf(position, position + view.eyeShift);
}

// Bilinear, of those of the four pixels that showed the same surface.
fn pastAt(uv: vec2f, remoteness: f32) -> vec4f {
    let place = uv * vec2f(job.pastSize) - 0.5;
    var sum = vec4f(0.0);
    for (var i = 0; i < 4; i++) {
        let corner = floor(place) + vec2f(vec2i(i % 2, i / 2));
        if all(corner >= vec2f(0.0)) && all(corner < vec2f(job.pastSize)) {
            let index = u32(corner.y) * job.pastSize.x + u32(corner.x);
            let shares = 1.0 - abs(corner - place);
            let isSame = abs(pastRemoteness[index] - remoteness) < SAME_SURFACE;
            sum += vec4f(pasts[index].rgb, 1.0) * pasts[index].a * shares.x * shares.y * f32(isSame);
        }
    }
    return vec4f(sum.rgb / max(sum.a, 1e-20), sum.a);
}

// After the first samples of a film.
@compute @workgroup_size(8, 8) fn recall(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= job.size) {
        return;
    }
    let pixel = thread.y * job.size.x + thread.x;
    let cover = covers[pixel];
    var prior = vec4f(0.0);
    if cover.y >= 0.0 {
        let velocity = velocityAt(thread.xy, cover.y);
        prior = pastAt((vec2f(thread.xy) + 0.5) / vec2f(job.size) - velocity.xy, velocity.b);
        prior.a = min(prior.a, MOST_WEIGHT * cover.w / max(cover.x, 1.0));
    }
    priors[pixel] = prior;
}

// In every render.
@compute @workgroup_size(8, 8) fn blend(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= job.size) {
        return;
    }
    let pixel = thread.y * job.size.x + thread.x;
    let cover = covers[pixel];
    let weight = priors[pixel].a * saturate(1.0 - job.samples / FADED_BY);
    let own = lightSums[pixel];
    let light = select(own.rgb, mix(own.rgb, priors[pixel].rgb * cover.x, weight / (weight + job.samples)), weight > 0.0);
    blendedSums[pixel] = vec4f(light, own.a);
    pasts[pixel] = vec4f(light / max(cover.x, 1.0), select(0.0, weight + job.samples, cover.y >= 0.0));
    pastRemoteness[pixel] = select(0.0, velocityAt(thread.xy, cover.y).a, cover.y >= 0.0);
}
