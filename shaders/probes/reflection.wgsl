// Following a mirrored ray through what a probe saw: McGuire et al., "Real-Time Global Illumination using Precomputed
// Light Field Probes", I3D 2017.
import { depthShare, liftedFor, lightSeenBy, Probe } from "./layout";

const STEPS = 12;
const HALVINGS = 5;

// How much of a reflection is that of a mirror. The rest is that of a wide lobe.
export fn mirrorShare(roughness: f32) -> f32 {
    return 1.0 - smoothstep(0.08, 0.35, roughness);
}

// From 0 to 1 it goes all the way along the ray, in steps that look about even from the probe.
fn pointAlong(probe: Probe, start: vec3f, direction: vec3f, share: f32) -> vec3f {
    return start + direction * (distance(start, probe.position) * share / (1.001 - share));
}

// The light of surfaces, and the share that is sky. Where the probe cannot tell, it is `otherwise`.
export fn reflectionIn(probe: Probe, position: vec3f, normal: vec3f, direction: vec3f, otherwise: vec4f) -> vec4f {
    let start = liftedFor(probe, position, normal);
    var wasHidden = false;
    for (var i = 1; i <= STEPS; i++) {
        var span = vec2f(f32(i - 1), f32(i)) / f32(STEPS);
        let isHidden = depthShare(probe, pointAlong(probe, start, direction, span.y)) > 1.0;
        if isHidden && !wasHidden {
            for (var j = 0; j < HALVINGS; j++) {
                let middle = (span.x + span.y) / 2.0;
                let isBeyond = depthShare(probe, pointAlong(probe, start, direction, middle)) > 1.0;
                span = select(vec2f(middle, span.y), vec2f(span.x, middle), isBeyond);
            }
            // A ray that only passes behind something is at once far behind it.
            let hit = pointAlong(probe, start, direction, span.y);
            if depthShare(probe, hit) < 1.1 {
                return lightSeenBy(probe, hit - probe.position);
            }
        }
        wasHidden = isHidden;
    }
    let isAhead = depthShare(probe, probe.position + direction * dot(start - probe.position, direction) * 1.5) < 1.0 ||
        dot(start - probe.position, direction) < 0.0;
    return select(otherwise, lightSeenBy(probe, direction), isAhead);
}
