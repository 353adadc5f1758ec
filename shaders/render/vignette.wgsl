// Natural vignetting: light that meets the film at an angle to the lens's axis is dimmed by the fourth power of that
// angle's cosine. Kolb, Mitchell and Hanrahan, "A Realistic Camera Model for Computer Graphics", SIGGRAPH 1995.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var<uniform> strength: vec4f; // in x: the angle's squared tangent at a corner

@fragment fn darken(@builtin(position) at: vec4f) -> @location(0) vec4f {
    // Distances are in pixels, so that the falloff is round in a picture of any shape.
    let centre = vec2f(textureDimensions(picture)) / 2.0;
    let offset = at.xy - centre;
    let tangentSquared = strength.x * dot(offset, offset) / dot(centre, centre);
    let cosineSquared = 1.0 / (1.0 + tangentSquared);
    let light = textureLoad(picture, vec2i(at.xy), 0);
    return vec4f(light.rgb * (cosineSquared * cosineSquared), light.a);
}
