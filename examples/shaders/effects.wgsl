// The sparks and smoke of the `effects` example. Each particle's place is a function of the time, so it has no history.
import { hash3 } from "diorama/hash";
import { Particle, spriteAt, streakAt } from "diorama/render/particle";

struct Fountain { position: vec3f, time: f32 }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> fountain: Fountain;

const GRAVITY = 9.8;

// A spark flies up, bounces once on the floor, and cools from white to red.
@compute @workgroup_size(64) fn sparks(@builtin(global_invocation_id) id: vec3u) {
    let lives = fountain.time / 1.7 + f32(id.x) / f32(arrayLength(&particles));
    let random = hash3(vec3f(f32(id.x), floor(lives), 0.0));
    let heading = 6.2832 * random.x;
    var velocity = vec3f(cos(heading), 0.0, sin(heading)) * 1.4 * sqrt(random.y) + vec3f(0.0, 2.5 + 3.0 * random.z, 0.0);
    var position = fountain.position;
    var age = 1.7 * fract(lives);
    let fallSpeed = sqrt(velocity.y * velocity.y + 2.0 * GRAVITY * position.y);
    let landing = (velocity.y + fallSpeed) / GRAVITY;
    if age > landing {
        position = (position + velocity * landing) * vec3f(1.0, 0.0, 1.0);
        velocity.y = 0.3 * fallSpeed;
        age -= landing;
    }
    position += velocity * age - vec3f(0.0, 0.5 * GRAVITY * age * age, 0.0);
    velocity.y -= GRAVITY * age;
    let heat = 1.0 - fract(lives);
    let color = vec4f(1.0, 0.1 + 0.4 * heat, 0.02 + 0.1 * heat * heat, heat);
    particles[id.x] = Particle(streakAt(position, velocity * 0.03, 0.026), color, velocity, 0.0);
}

// The oldest puff comes first, so that the new ones are drawn over it.
@compute @workgroup_size(64) fn smoke(@builtin(global_invocation_id) id: vec3u) {
    let count = f32(arrayLength(&particles));
    let births = fountain.time * count / 6.0;
    let life = (fract(births) + count - 1.0 - f32(id.x)) / count;
    let random = hash3(vec3f(floor(births) + f32(id.x), 1.0, 2.0)) - 0.5;
    let travel = vec3f(1.2 + 1.4 * random.x, 3.4, 1.4 * random.y);
    let world = spriteAt(fountain.position + travel * life, 0.5 + 1.6 * life, 6.0 * random.z + life);
    let alpha = 0.8 * smoothstep(0.05, 0.3, life) * (1.0 - life);
    particles[id.x] = Particle(world, vec4f(1.0, 1.0, 1.0, alpha), travel / 6.0, 16.0 * (life + random.x));
}
