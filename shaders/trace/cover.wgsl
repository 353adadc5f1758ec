// How much of a ray a surface stops.
import { LAYER_TRANSMISSION, Material } from "diorama/pbr/material";
import { MAP_BASE_COLOR, MAP_METALLIC_ROUGHNESS, MAP_TRANSMISSION, readFactors, readMedium } from "diorama/render/material_row";
import { HAS_HOOK, Hit, IS_BLENDED, IS_MASKED, IS_VOLUME, Instance, isSet } from "./scene";
import { paintAt } from "./shapes";
import { sampleMap } from "./textures";
import { HAS_HOOKED_COVER, hookedCover } from "hook_steps";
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

// Reads only the maps that matter here.
fn coveringMaterial(hit: Hit, instance: Instance, asGlass: bool) -> Material {
    let paint = paintAt(hit, instance);
    var material = readFactors(instance.materialTexel).material;
    material.baseColor *= paint.color;
    let forGlass = (1u << MAP_TRANSMISSION) | (1u << MAP_METALLIC_ROUGHNESS);
    for (var left = (1u << MAP_BASE_COLOR) | select(0u, forGlass, asGlass); left != 0u; left &= left - 1u) {
        let slot = firstTrailingBit(left);
        let texel = sampleMap(instance, slot, paint.uvs, vec2f(0.0));
        material.baseColor *= select(vec4f(1.0), texel, slot == MAP_BASE_COLOR);
        material.transmission *= select(1.0, texel.r, slot == MAP_TRANSMISSION);
        material.metallic *= select(1.0, texel.b, slot == MAP_METALLIC_ROUGHNESS);
    }
    return material;
}

// The opacity in alpha. With `asGlass`, the colour is what the opaque part transmits, taken not to bend.
export fn coverAt(hit: Hit, instance: Instance, asGlass: bool) -> vec4f {
    var material: Material;
    if HAS_HOOKED_COVER && isSet(instance.flags, HAS_HOOK) {
        let surface = hookedCover(hit);
        if surface.isDiscarded {
            return vec4f(0.0);
        }
        material = surface.material;
    } else {
        material = coveringMaterial(hit, instance, asGlass);
    }
    var through = wallTint(instance, saturate(material.baseColor.rgb)) * material.transmission * (1.0 - material.metallic);
    // What a volume scatters comes by other paths. Each wall stands for half of its thickness.
    if HAS_SCATTERING && isSet(instance.flags, IS_VOLUME) && any(readMedium(instance.materialTexel).rgb > vec3f(0.0)) {
        through *= pow(max(material.attenuationColor, vec3f(1e-30)), vec3f(0.5 * material.thickness / material.attenuationDistance));
    }
    let cutoff = readFactors(instance.materialTexel).alphaCutoff;
    return vec4f(select(vec3f(0.0), through, asGlass), opacityOf(instance, material.baseColor.a, cutoff));
}
