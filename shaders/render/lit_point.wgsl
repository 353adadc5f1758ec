// Where a surface is lit, apart from its material.

export struct LitPoint {
    position: vec3f,
    toEye: vec3f,
    faceNormal: vec3f,
    pixel: vec2f,
    receivesShadows: bool,
}
