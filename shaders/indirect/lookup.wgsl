// A surface's share of the sky, and the light that rays have found for it (src/render/passes/indirect/indirect.h).
import { LitPoint } from "diorama/render/lit_point";
import { Gathered, nothingGathered } from "diorama/render/gathered";
import { pixelSizeAt, view } from "diorama/render/view";
import { cachedLight } from "./cache";
import { DIFFUSE, Light, PackedLight, SHAPE, SPECULAR, unpackLight } from "./light";
import { indexOf, pointAt } from "./point";

@group(0) @binding(18) var<storage> pointLight: array<PackedLight>;

// Of the 4 x 4 points round a pixel, four bits for each: the inner four come first.
const ORDER = vec2u(0x4210a965u, 0xfedcb873u);

// Kopf et al., "Joint Bilateral Upsampling", SIGGRAPH 2007. NOISE is replaced by the smooth normal and the total
// weight.
fn nearbyLight(at: LitPoint) -> Light {
    let stride = f32(view.indirect.stride);
    let place = (at.pixel - 0.5) / stride;
    let tolerance = pixelSizeAt(at.position) * (stride + 0.5);
    var sum: Light;
    for (var i = 0u; i < 16u && (i < 4u || sum[3].w < 0.02); i++) {
        let which = (select(ORDER.x, ORDER.y, i >= 8u) >> (i % 8u * 4u)) & 15u;
        let cell = vec2i(floor(place)) + vec2i(vec2u(which & 3u, which >> 2u)) - 1;
        let there = pointAt(cell);
        let nearness = max(1.0 - abs(vec2f(cell) - place), vec2f(0.03));
        let offset = there.position - at.position;
        let off = max(abs(dot(offset, at.faceNormal)), abs(dot(offset, there.faceNormal))) / tolerance;
        let alike = saturate(dot(there.faceNormal, at.faceNormal) * 0.6 + 0.4);
        let weight = nearness.x * nearness.y * exp2(12.0 * log2(alike + 1e-3)) * saturate(1.0 - off / 6.0)
            / (1.0 + 4.0 * off * off);
        if there.isPresent && weight > 0.0 {
            var light = unpackLight(pointLight[indexOf(cell)]);
            light[3] = vec4f(there.smoothNormal, 1.0);
            sum += light * weight;
        }
    }
    return sum;
}

// `normal` is the one that shades. A surface that no point lies on, being thin or behind another, reads the cache.
export fn gatheredAt(at: LitPoint, normal: vec3f) -> Gathered {
    if !at.receivesShadows {
        return nothingGathered();
    }
    let sum = nearbyLight(at);
    if sum[3].w < 1e-6 {
        let cached = cachedLight(at.position, at.faceNormal, true);
        let lobe = vec4f(cached.bounced, select(1.0, cached.skyShare, cached.weight > 0.0));
        return Gathered(lobe, lobe, 0.0);
    }
    let light = sum * (1.0 / sum[3].w);
    let scale = vec4f(vec3f(1.0 / view.lightScale), 1.0);
    return Gathered(light[DIFFUSE] * scale, light[SPECULAR] * scale,
        dot(light[SHAPE].xyz, normal - light[3].xyz) * scale.x);
}
