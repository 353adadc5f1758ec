// Counting an object's pixels, and finding their box: dio_cast_tally.
import { batch, Camera } from "./table";

export const VISIBLE = 0u;
export const FRAMED = 1u;
export const BEYOND = 2u;
const KINDS = 3u;
const TALLY_WORDS = 5u;

@group(0) @binding(15) var<storage, read_write> tallies: array<atomic<u32>>;

export fn tally(camera: Camera, object: u32, kind: u32, pixel: vec2i) {
    let first = ((camera.index * batch.objectCount + object - 1u) * KINDS + kind) * TALLY_WORDS;
    let size = vec2i(batch.size);
    let reach = vec4u(vec4i(2 * size - pixel, pixel + size + 1));
    atomicAdd(&tallies[first], 1u);
    atomicMax(&tallies[first + 1u], reach.x);
    atomicMax(&tallies[first + 2u], reach.y);
    atomicMax(&tallies[first + 3u], reach.z);
    atomicMax(&tallies[first + 4u], reach.w);
}
