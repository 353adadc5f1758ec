// Instances' records, read as storage. Each starts with its matrix.

@group(1) @binding(2) var<storage, read> records: array<u32>;

export fn recordWord(word: u32) -> u32 {
    return records[word];
}

fn columnAt(word: u32, w: f32) -> vec4f {
    return vec4f(bitcast<vec3f>(vec3u(records[word], records[word + 1u], records[word + 2u])), w);
}

export fn recordWorld(word: u32) -> mat4x4f {
    return mat4x4f(columnAt(word, 0.0), columnAt(word + 4u, 0.0), columnAt(word + 8u, 0.0), columnAt(word + 12u, 1.0));
}
