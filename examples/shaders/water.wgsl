// The water of the village: ripples that bend the light from its bed, and foam where it is shallow.
import { Material } from "diorama/pbr/material";
import { colorBehind, depthBehind } from "diorama/render/behind";
import { SurfacePoint } from "diorama/render/hook";
import { perlin3d } from "diorama/std/noise/perlin";
import { Instance } from "instance";

export fn water(material: Material, point: SurfacePoint, instance: Instance) -> Material {
    let place = vec3f(point.position.xz * 2.0, point.time * 0.7);
    let ripple = vec2f(perlin3d(place), perlin3d(place + 17.0));
    let deep = max(depthBehind(point.screen) - point.depth, 0.0);
    let foam = 1.0 - smoothstep(0.0, 0.15, deep + 0.1 * ripple.x);
    let bed = colorBehind(point.screen + 0.02 * ripple * min(deep, 1.0)).rgb;
    var m = material;
    m.normal = normalize(vec3f(0.15 * ripple.x, 1.0, 0.15 * ripple.y));
    m.baseColor = vec4f(mix(material.baseColor.rgb, vec3f(0.6), foam), 1.0);
    m.emissive = bed * exp(-deep * vec3f(1.2, 0.45, 0.4)) * (1.0 - foam);
    return m;
}
