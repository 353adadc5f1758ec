// A material at one point of a surface, after its maps have been read. Directions are unit vectors in world space, and
// normals have been turned to the side that is seen.

export struct Material {
    baseColor: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32, // perceptual: GGX's alpha is its square
    occlusion: f32,
    normal: vec3f,
    geometricNormal: vec3f, // the mesh's own, before any map

    ior: f32, // 0 stands for infinity
    specular: f32,
    specularColor: vec3f,

    transmission: f32,
    thickness: f32, // in world units; 0 is a thin wall
    attenuationColor: vec3f,
    attenuationDistance: f32,
    dispersion: f32,

    clearcoat: f32,
    clearcoatRoughness: f32,
    clearcoatNormal: vec3f,

    sheenColor: vec3f,
    sheenRoughness: f32,

    iridescence: f32,
    iridescenceIor: f32,
    iridescenceThickness: f32, // nanometres

    anisotropy: f32,
    anisotropyDirection: vec3f, // along which highlights stretch; at right angles to geometricNormal

    diffuseTransmission: f32,
    diffuseTransmissionColor: vec3f,

    // For the renderer: the light map's light, and in w how much of the surroundings' diffuse light it replaces.
    bakedLight: vec4f,
}

// The optional layers. Shading functions take a constant set of these, so the compiler drops the code of the others.
export const LAYER_TRANSMISSION = 1u;
export const LAYER_DISPERSION = 2u;
export const LAYER_CLEARCOAT = 4u;
export const LAYER_SHEEN = 8u;
export const LAYER_IRIDESCENCE = 16u;
export const LAYER_ANISOTROPY = 32u;
export const LAYER_DIFFUSE_TRANSMISSION = 64u;
export const ALL_LAYERS = 127u;

// glTF's default material: rough white metal.
export fn defaultMaterial(normal: vec3f) -> Material {
    var material: Material;
    material.baseColor = vec4f(1.0);
    material.metallic = 1.0;
    material.roughness = 1.0;
    material.occlusion = 1.0;
    material.normal = normal;
    material.geometricNormal = normal;
    material.ior = 1.5;
    material.specular = 1.0;
    material.specularColor = vec3f(1.0);
    material.attenuationColor = vec3f(1.0);
    material.attenuationDistance = 1e9;
    material.clearcoatNormal = normal;
    material.iridescenceIor = 1.3;
    material.iridescenceThickness = 400.0;
    material.anisotropyDirection = perpendicularTo(normal);
    material.diffuseTransmissionColor = vec3f(1.0);
    return material;
}

// Duff et al., "Building an Orthonormal Basis, Revisited", JCGT 2017.
export fn perpendicularTo(n: vec3f) -> vec3f {
    let side = select(-1.0, 1.0, n.z >= 0.0);
    let a = -1.0 / (side + n.z);
    return vec3f(1.0 + side * n.x * n.x * a, side * n.x * n.y * a, -side * n.x);
}
