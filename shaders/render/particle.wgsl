// For a compute shader that writes a buffer of instances (include/diorama/particles.h).

// All zeros is not drawn.
export struct Particle {
    world: mat4x4f,
    color: vec4f, // multiplies the base colour
    velocity: vec3f, // for motion blur and temporal anti-aliasing
    frame: f32, // of the flip-book
}

// The matrix of a billboard that faces the camera, turned counter-clockwise by `spin` radians.
export fn spriteAt(position: vec3f, size: f32, spin: f32) -> mat4x4f {
    let x = vec2f(cos(spin), sin(spin)) * size;
    return mat4x4f(vec4f(x, 0.0, 0.0), vec4f(-x.y, x.x, 0.0, 0.0), vec4f(0.0, 0.0, size, 0.0), vec4f(position, 1.0));
}

// The matrix of a billboard that turns about its Y axis, which is `along`, and is as long.
export fn streakAt(position: vec3f, along: vec3f, width: f32) -> mat4x4f {
    let isUpright = abs(along.y) >= max(abs(along.x), abs(along.z));
    let y = select(vec3f(0.0, 1.0, 0.0), normalize(along), dot(along, along) > 1e-30);
    let x = normalize(cross(y, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), isUpright)));
    return mat4x4f(vec4f(x * width, 0.0), vec4f(along, 0.0), vec4f(cross(x, y) * width, 0.0), vec4f(position, 1.0));
}
