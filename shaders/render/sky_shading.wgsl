// A point's shading as the environment and its sun need it.
import { Shading } from "diorama/pbr/shading";
import { Sky, upright } from "./sky";

// Turning the point once costs less than turning every direction that it looks up.
export fn uprightShading(shading: Shading, sky: Sky) -> Shading {
    var turned = shading;
    if sky.tilt.w < 1.0 {
        let basis = shading.basis;
        turned.basis = mat3x3f(upright(sky, basis[0]), upright(sky, basis[1]), upright(sky, basis[2]));
        turned.view = upright(sky, shading.view);
        turned.material.normal = upright(sky, shading.material.normal);
        turned.material.clearcoatNormal = upright(sky, shading.material.clearcoatNormal);
    }
    return turned;
}

// A highlight is as wide as its source. Half of a disc's light makes half vectors within 0.354 times its radius of the
// centre, and half of GGX lies within alpha. After Karis, "Real Shading in Unreal Engine 4", 2013.
export fn sunlitShading(shading: Shading, sunRadius: f32, glassShowsSun: bool) -> Shading {
    var lit = shading;
    let spread = 0.125 * sunRadius * sunRadius;
    let coat = shading.material.clearcoatRoughness * shading.material.clearcoatRoughness;
    lit.alpha = sqrt(shading.alpha * shading.alpha + spread);
    lit.material.clearcoatRoughness = sqrt(sqrt(coat * coat + spread));
    lit.albedos.transmission *= f32(!glassShowsSun); // as part of the sky
    return lit;
}
