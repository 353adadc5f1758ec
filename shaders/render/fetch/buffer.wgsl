// The instances in the application's buffer, each a Particle.

const WORDS = 24u;

@group(1) @binding(2) var<storage, read> particleBuffer: array<vec4u>;

export fn slotOf(item: u32) -> u32 {
    return item;
}

export fn wordOf(item: u32, word: u32) -> u32 {
    return particleBuffer[(item * WORDS + word) / 4u][word % 4u];
}

fn columnOf(item: u32, column: u32) -> vec4f {
    return vec4f(bitcast<vec3f>(particleBuffer[item * (WORDS / 4u) + column].xyz), f32(column == 3u));
}

export fn worldOf(item: u32) -> mat4x4f {
    return mat4x4f(columnOf(item, 0u), columnOf(item, 1u), columnOf(item, 2u), columnOf(item, 3u));
}
