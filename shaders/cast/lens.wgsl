// From a point of the picture to its ray. src/studio/batch/lens.c does the same on the CPU.
import { Ray } from "diorama/trace/traverse";
import { Camera, readDistortion, widestSlope } from "./table";

const MOST_STEPS = 20;
const TOLERANCE = 0.01; // in pixels

struct Distorted {
    point: vec2f,
    slopes: mat2x2f,
}

// OpenCV's model, after Brown, "Close-Range Camera Calibration", 1971, with its derivatives.
fn distort(p: vec2f, k: mat3x4f) -> Distorted {
    let r2 = dot(p, p);
    let above = 1.0 + r2 * (k[0].x + r2 * (k[0].y + r2 * k[1].x));
    let below = 1.0 + r2 * (k[1].y + r2 * (k[1].z + r2 * k[1].w));
    let scale = above / below;
    let scaleSlope = (k[0].x + r2 * (2.0 * k[0].y + 3.0 * r2 * k[1].x)
        - scale * (k[1].y + r2 * (2.0 * k[1].z + 3.0 * r2 * k[1].w))) / below;
    let tangential = k[0].wz;
    let along = scale + 2.0 * dot(tangential, p);
    let point = p * along + (tangential + k[2].xz + k[2].yw * r2) * r2;
    let byR2 = p * scaleSlope + tangential + k[2].xz + 2.0 * k[2].yw * r2;
    return Distorted(point, mat2x2f(vec2f(along, 0.0) + 2.0 * (p * tangential.x + byR2 * p.x),
        vec2f(0.0, along) + 2.0 * (p * tangential.y + byR2 * p.y)));
}

// Newton's method. z is 0 where the lens has no ray: beyond the radius at which its model folds back.
fn undistort(camera: Camera, seen: vec2f) -> vec3f {
    let k = readDistortion(camera);
    var good = vec2f(0.0);
    var p = seen;
    for (var i = 0; i < MOST_STEPS; i++) {
        let at = distort(p, k);
        let area = determinant(at.slopes);
        if !(area > 0.0 && length(p) <= widestSlope(camera)) {
            p = (p + good) * 0.5;
            continue;
        }
        let miss = seen - at.point;
        good = p;
        p += vec2f(determinant(mat2x2f(miss, at.slopes[1])), determinant(mat2x2f(at.slopes[0], miss))) / area;
        if all(abs(miss * camera.focal) < vec2f(TOLERANCE)) {
            return vec3f(p, 1.0);
        }
    }
    return vec3f(0.0);
}

// The distance along it is the depth along the view axis. It has no length where the lens shows nothing.
export fn rayAt(camera: Camera, pixel: vec2f) -> Ray {
    var p = vec3f((pixel - camera.center) / camera.focal, 1.0);
    if camera.isDistorted {
        p = undistort(camera, p.xy);
    }
    let reach = (camera.planes.y - camera.planes.x) * p.z;
    // It starts on the near plane, which in an orthographic view may lie behind the eye.
    let direction = select(camera.axes * vec3f(p.xy, 1.0), camera.axes[2], camera.isOrthographic);
    let aside = select(vec3f(0.0), camera.axes * vec3f(p.xy, 0.0), camera.isOrthographic);
    return Ray(camera.eye + aside + direction * camera.planes.x, 0.0, direction, reach);
}
