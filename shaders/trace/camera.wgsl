// The first ray of a path.
import { PI } from "diorama/pbr/microfacet";
import { basisAbout } from "diorama/pbr/shading";
import { randomBits, randomPair, Sequence, toUnit } from "./random";
import { trace } from "./scene";
import { FAR, Ray } from "./traverse";

export const CAMERA_DIMENSIONS = 3u;

// Shortens a ray that is relative to the eye, to the side of the plane that is in view.
fn clipped(ray: Ray, plane: vec4f) -> Ray {
    let closing = dot(plane.xyz, ray.direction);
    let crossing = -dot(plane, vec4f(ray.origin, 1.0)) / select(closing, 1.0, closing == 0.0);
    return Ray(ray.origin, select(ray.near, max(ray.near, crossing), closing > 0.0), ray.direction,
        select(ray.far, min(ray.far, crossing), closing < 0.0));
}

// A thin lens. Cook, Porter and Carpenter, "Distributed Ray Tracing", 1984.
fn throughLens(ray: Ray, u: vec2f) -> Ray {
    let turn = 2.0 * PI * u.y - PI;
    let offset = basisAbout(trace.forward) * vec3f(cos(turn), sin(turn), 0.0) * (sqrt(u.x) * trace.lensRadius);
    let toFocus = ray.direction * (trace.focusDistance / dot(ray.direction, trace.forward));
    return Ray(ray.origin + offset, ray.near, normalize(toFocus - offset), ray.far);
}

fn pinholeRay(uv: vec2f) -> Ray {
    let clip = vec3f((uv - 0.5) * vec2f(2.0, -2.0), 1.0);
    return Ray((trace.origins * clip).xyz, -FAR, normalize((trace.directions * clip).xyz), FAR);
}

// Cuts a ray that is relative to the eye to the view's planes, and places it in the scene.
fn inView(given: Ray) -> Ray {
    let ray = clipped(clipped(given, trace.clipZ), trace.clipW - trace.clipZ);
    // An orthographic view may begin behind the eye.
    let back = select(0.0, ray.near, ray.near < 0.0 && ray.near > -FAR);
    return Ray(ray.origin + ray.direction * back + trace.eye, max(ray.near, 0.0), ray.direction, ray.far - back);
}

// Through a point of the picture, from 0 to 1 and from its top left.
export fn rayThrough(uv: vec2f) -> Ray {
    return inView(pinholeRay(uv));
}

export fn cameraRay(pixel: vec2u, sequence: Sequence) -> Ray {
    // The points are turned so that the first is the pixel's centre, and the lens's.
    let inside = toUnit(randomBits(sequence, 0u) - randomBits(Sequence(sequence.seed, 0u), 0u) + 0x80000000u);
    var ray = pinholeRay((vec2f(pixel) + inside) / vec2f(trace.size));
    if trace.lensRadius > 0.0 && sequence.index > 0u {
        ray = throughLens(ray, randomPair(sequence, 1u));
    }
    return inView(ray);
}

export fn depthOf(position: vec3f) -> f32 {
    let fromEye = vec4f(position - trace.eye, 1.0);
    return saturate(dot(trace.clipZ, fromEye) / dot(trace.clipW, fromEye));
}

// As fog measures it.
export fn distanceFromEye(position: vec3f) -> f32 {
    let fromEye = position - trace.eye;
    return select(length(fromEye), abs(dot(fromEye, trace.forward)), all(trace.clipW.xyz == vec3f(0.0)));
}
