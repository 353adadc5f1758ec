// How much light the fog lets through. Its density falls exponentially with height, so the optical depth along a line
// has a closed form: Wenzel, "Real-time Atmospheric Effects in Games", SIGGRAPH 2006.

// As dio_fog_uniform. Positions are relative to the eye.
export struct Fog {
    color: vec3f,
    density: f32, // at its base
    slope: vec3f, // how many scale heights a step of one unit climbs; zero if the fog is the same everywhere
    level: f32, // the eye's scale heights above the base
    albedo: vec3f,
    anisotropy: f32,
}

export fn fogDensityAt(fog: Fog, position: vec3f) -> f32 {
    return fog.density * exp(-max(fog.level + dot(fog.slope, position), -30.0));
}

// For a stretch of a ray, whose direction is a unit vector.
export fn fogDepth(fog: Fog, start: vec3f, direction: vec3f, distance: f32) -> f32 {
    if all(fog.slope == vec3f(0.0)) {
        return fog.density * distance;
    }
    let reach = min(distance, 1e15); // these limits keep the products finite
    let climb = dot(fog.slope, direction) * reach;
    let lowest = max(fog.level + dot(fog.slope, start) + min(climb, 0.0), -30.0);
    let span = abs(climb);
    let thinning = select((1.0 - exp(-span)) / span, 1.0 - span * (0.5 - span / 6.0), span < 0.03);
    return fog.density * exp(-lowest) * (thinning * reach);
}

// The share of scattered light that turns through an angle with that cosine, for a unit of solid angle:
// Henyey and Greenstein, "Diffuse Radiation in the Galaxy", 1941.
export fn fogPhase(fog: Fog, cosine: f32) -> f32 {
    let g = fog.anisotropy;
    let lobe = 1.0 + g * g - 2.0 * g * cosine;
    return 0.07957747 * (1.0 - g * g) / (lobe * sqrt(lobe));
}
