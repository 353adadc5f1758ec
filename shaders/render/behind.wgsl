// The opaque surfaces, for a hook's material function. Its surface is then drawn after them, as glass is. In shadow
// maps and outputs nothing is behind it. `screen` is as SurfacePoint has it, and is clamped to the picture.
import { batch } from "./batch";
import { positionAt } from "./depth_points";
import { behindGlass } from "./glass";
import { hasSurfaceAt, opaqueDepth, pixelBehind } from "./opaque_depth";
import { linearSampler, toScreen, view } from "./view";

// The depth where no surface is.
export const NOTHING_BEHIND = 1e9;

// Along the view axis, as SurfacePoint's is.
export fn depthBehind(screen: vec2f) -> f32 {
    let pixel = pixelBehind(screen);
    return select(NOTHING_BEHIND, dot(positionAt(opaqueDepth, pixel), view.forward), hasSurfaceAt(opaqueDepth, pixel));
}

// Relative to the surface's origin, as SurfacePoint's is. Where no surface is, it is NOTHING_BEHIND along the view axis.
export fn positionBehind(screen: vec2f) -> vec3f {
    let pixel = pixelBehind(screen);
    let nowhere = view.forward * NOTHING_BEHIND;
    return select(nowhere, positionAt(opaqueDepth, pixel), hasSurfaceAt(opaqueDepth, pixel)) - batch.offset;
}

// Linear light, which suits Material's `emissive`. Where no surface is, it is the scene's `background`, and alpha is 0.
export fn colorBehind(screen: vec2f) -> vec4f {
    let seen = textureSampleLevel(behindGlass, linearSampler, saturate(screen), 0.0);
    return vec4f(seen.rgb / view.lightScale + view.background.rgb * (1.0 - seen.a), seen.a);
}

// Where the picture shows a position that is relative to the surface's origin.
export fn screenOf(position: vec3f) -> vec2f {
    return toScreen(position + batch.offset);
}
