// The instances that the CPU kept or sorted (src/render/view/cpu_culling.h). Each is three rows of its matrix,
// its slot, and its attributes.
import { batch } from "../batch";
import { renderFloats, renderWord } from "../tables";

fn texelOf(item: u32) -> u32 {
    return batch.firstRecord + item * batch.recordSize;
}

export fn slotOf(item: u32) -> u32 {
    return renderWord(texelOf(item), 12u);
}

export fn wordOf(item: u32, word: u32) -> u32 {
    return renderWord(texelOf(item), word - 3u);
}

export fn worldOf(item: u32) -> mat4x4f {
    let texel = texelOf(item);
    return transpose(
        mat4x4f(renderFloats(texel), renderFloats(texel + 1u), renderFloats(texel + 2u), vec4f(0.0, 0.0, 0.0, 1.0)));
}
