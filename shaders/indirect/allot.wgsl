// After a still's first samples, says how many each point is to take. One under the open sky needs few, since its light
// is nearly all the sky's, which is known. Its neighbours decide that: if its own samples did, it would stop just when
// they happened to be bright.
import { indexOf, pointAt } from "./point";
import { PackedSamples } from "./samples";
import { work } from "./step";

@group(2) @binding(0) var<storage, read_write> gathered: array<PackedSamples>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    if !pointAt(cell).isPresent {
        return;
    }
    var sum = vec2f(0.0);
    for (var i = 0; i < 16; i++) {
        let other = cell + vec2i(i % 4, i / 4) * 2 - 3;
        if pointAt(other).isPresent {
            sum += vec2f(unpack2x16float(gathered[indexOf(other)].counts).y, 1.0);
        }
    }
    let enclosure = select(1.0, sum.x / sum.y, sum.y > 0.0);
    gathered[indexOf(cell)].allotted = u32(enclosure * enclosure * f32(work.mostSamples));
}
