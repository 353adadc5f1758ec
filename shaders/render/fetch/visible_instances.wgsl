// The instances that compute kept, for a vertex shader. An item is a place in their list.
import { batch } from "../batch";
import { recordWord, recordWorld } from "./records";

@group(1) @binding(1) var<storage, read> visibleSlots: array<u32>;

export fn slotOf(item: u32) -> u32 {
    return visibleSlots[item];
}

export fn wordOf(item: u32, word: u32) -> u32 {
    return recordWord((batch.firstRecord + slotOf(item)) * batch.recordSize + word);
}

export fn worldOf(item: u32) -> mat4x4f {
    return recordWorld((batch.firstRecord + slotOf(item)) * batch.recordSize);
}
