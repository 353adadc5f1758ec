// A unit vector as two numbers from -1 to 1.
// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", JCGT 2014.

export fn toOctahedron(unit: vec3f) -> vec2f {
    let flat = unit.xy / max(abs(unit.x) + abs(unit.y) + abs(unit.z), 1e-20);
    return select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), unit.z < 0.0);
}

export fn fromOctahedron(flat: vec2f) -> vec3f {
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    return normalize(vec3f(flat + select(vec2f(1.0), vec2f(-1.0), flat >= vec2f(0.0)) * max(-z, 0.0), z));
}

// For two channels of 8 bits, in which the axes are exact.
export fn packDirection(unit: vec3f) -> vec2f {
    return (toOctahedron(unit) + 1.0) * 127.0 / 255.0;
}

export fn unpackDirection(channels: vec2f) -> vec3f {
    return fromOctahedron(channels * 255.0 / 127.0 - 1.0);
}
