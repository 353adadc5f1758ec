// What the prepass keeps of a material's colours (prepass.wgsl).
import { Material } from "diorama/pbr/material";
import { reflectanceOfIor, schlickWeight } from "diorama/pbr/microfacet";
import { luminance } from "./view";

// The root of the specular reflectance head on over that at a grazing angle, and the specular share of all that it
// reflects.
export fn reflectancesOf(m: Material, toEye: vec3f) -> vec2f {
    let color = luminance(m.baseColor.rgb);
    let f0 = mix(min(reflectanceOfIor(m.ior) * luminance(m.specularColor), 1.0) * m.specular, color, m.metallic);
    let f90 = mix(m.specular, 1.0, m.metallic);
    let glossy = mix(f0, f90, schlickWeight(max(dot(m.normal, toEye), m.roughness)));
    let matte = color * (1.0 - m.metallic) * (1.0 - glossy);
    let shares = saturate(vec2f(f0, glossy) / max(vec2f(f90, glossy + matte), vec2f(1e-6)));
    return vec2f(sqrt(shares.x), shares.y);
}
