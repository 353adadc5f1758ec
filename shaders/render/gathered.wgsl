// What rays or probes have found of the light round a point (shaders/indirect/light.wgsl).

export struct Gathered {
    diffuse: vec4f, // radiance to add, which may be negative, and in w the share of the open sky's light
    specular: vec4f,
    tilt: f32, // the luminance that the diffuse lobe gains by the turn that maps give its normal
}

export fn nothingGathered() -> Gathered {
    return Gathered(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0, 0.0, 0.0, 1.0), 0.0);
}
