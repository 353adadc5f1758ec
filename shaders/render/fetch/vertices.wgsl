// A mesh pool's vertices, read as storage by a shader that has no vertex attributes.

@group(1) @binding(1) var<storage, read> vertices: array<u32>;

// An attribute of fewer than four leaves the rest unused.
export fn floatsAt(word: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(vertices[word], vertices[word + 1u], vertices[word + 2u], vertices[word + 3u]));
}

export fn jointsAt(word: u32) -> vec4u {
    return (vec2u(vertices[word], vertices[word + 1u]).xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}
