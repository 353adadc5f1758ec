// Preparing a material for lighting, for variants that are lit (src/render/draw/features.h).
import { Material } from "diorama/pbr/material";
import { prepareShading, Shading } from "diorama/pbr/shading";
import { linearSampler } from "./view";

@group(0) @binding(4) var brdfTable: texture_2d<f32>;

export fn shadingOf(material: Material, layers: u32, toEye: vec3f) -> Shading {
    return prepareShading(material, layers, toEye, brdfTable, linearSampler);
}
