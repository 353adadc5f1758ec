// How much of a ray a surface stops.
import { LAYER_TRANSMISSION } from "diorama/pbr/material";
import { MAP_BASE_COLOR, MAP_METALLIC_ROUGHNESS, MAP_TRANSMISSION, readFactors, readMedium } from "diorama/render/material_row";
import { Hit, IS_BLENDED, IS_MASKED, IS_VOLUME, Instance, isSet } from "./scene";
import { paintAt } from "./shapes";
import { sampleMap } from "./textures";
import { HAS_SCATTERING, LAYERS } from "variant";

export fn opacityOf(instance: Instance, alpha: f32, cutoff: f32) -> f32 {
    if isSet(instance.flags, IS_MASKED) {
        return f32(alpha >= cutoff);
    }
    return select(1.0, saturate(alpha), isSet(instance.flags, IS_BLENDED));
}

export fn isGlass(instance: Instance) -> bool {
    return isSet(instance.flags & LAYERS, LAYER_TRANSMISSION);
}

// A volume has two walls, which together give its colour.
export fn wallTint(instance: Instance, color: vec3f) -> vec3f {
    return select(color, sqrt(color), isSet(instance.flags, IS_VOLUME));
}

// The opacity in alpha. With `asGlass`, the colour is what the opaque part transmits, taken not to bend.
export fn coverAt(hit: Hit, instance: Instance, asGlass: bool) -> vec4f {
    let paint = paintAt(hit, instance);
    let factors = readFactors(instance.materialTexel);
    var color = factors.material.baseColor * paint.color;
    var shares = vec2f(factors.material.transmission, factors.material.metallic);
    let forGlass = (1u << MAP_TRANSMISSION) | (1u << MAP_METALLIC_ROUGHNESS);
    for (var left = (1u << MAP_BASE_COLOR) | select(0u, forGlass, asGlass); left != 0u; left &= left - 1u) {
        let slot = firstTrailingBit(left);
        let texel = sampleMap(instance, slot, paint.uvs, vec2f(0.0));
        color *= select(vec4f(1.0), texel, slot == MAP_BASE_COLOR);
        shares *= select(vec2f(1.0), texel.rb, vec2u(slot) == vec2u(MAP_TRANSMISSION, MAP_METALLIC_ROUGHNESS));
    }
    var through = wallTint(instance, saturate(color.rgb)) * shares.x * (1.0 - shares.y);
    // What a volume scatters comes by other paths. Each wall stands for half of its thickness.
    if HAS_SCATTERING && isSet(instance.flags, IS_VOLUME) && any(readMedium(instance.materialTexel).rgb > vec3f(0.0)) {
        let volume = factors.material;
        through *= pow(max(volume.attenuationColor, vec3f(1e-30)), vec3f(0.5 * volume.thickness / volume.attenuationDistance));
    }
    return vec4f(select(vec3f(0.0), through, asGlass), opacityOf(instance, color.a, factors.alphaCutoff));
}
