// The triangles that compute kept, for a vertex shader that has no streams. A corner, which is what their index buffer
// holds, is an item of the batch above the number of one of its mesh's vertices.
import { batch } from "../batch";
import { recordWord, recordWorld } from "./records";

export fn itemOf(corner: u32) -> u32 {
    return corner >> batch.vertexBits;
}

export fn vertexOf(corner: u32) -> u32 {
    return batch.firstVertex + (corner & ((1u << batch.vertexBits) - 1u));
}

export fn slotOf(item: u32) -> u32 {
    return item;
}

export fn wordOf(item: u32, word: u32) -> u32 {
    return recordWord((batch.firstRecord + item) * batch.recordSize + word);
}

export fn worldOf(item: u32) -> mat4x4f {
    return recordWorld((batch.firstRecord + item) * batch.recordSize);
}
