// A script of random calls on one instance collection, some with ids that have been removed.
import { geometry, init } from "vgpu/mock";
import { box, instances } from "vgpu/scene";
import { instanceGeometry } from "vgpu/scene/gpu";
import { affine, anyMatrix, below, masked, oneIn, oneOf, outcome, repeat, vector } from "./values.js";

const RECORD_BYTES = 80;
const attributes = {
    pick: "uint32",
    tint: { format: "float32x2", default: [1, 0.5] },
    layer: { format: "sint32", default: -1 },
};
const gpu = await init();
const writes = [];
gpu.device.gpu.queue.writeBuffer = (_, offset, bytes) => writes.push({ bytes, offset });

// A script names an instance by its handle, which counts the successful adds. Each method returns lines.
class Script {
    ids = [];
    sources = [];

    constructor(capacity) {
        this.collection = instances({ capacity, attributes });
        this.bridge = instanceGeometry(gpu, this.collection, { mesh: geometry(gpu, box()) });
        this.buffer = new Uint8Array(capacity * RECORD_BYTES);
    }

    handleAt = (slot) => this.ids.indexOf(this.collection.idAt(slot));
    anyHandle = () =>
        this.collection.count && !oneIn(8) ? this.handleAt(below(this.collection.count)) : below(this.ids.length);

    // Calls a method of the collection on some instance.
    onInstance(command, tokens, call) {
        const handle = this.anyHandle();
        return [[command, handle, tokens, outcome(() => call(this.ids[handle], handle))]];
    }

    add(mask = oneIn(8) ? below(8) : 1 | below(8)) {
        const values = { pick: below(2 ** 32), tint: vector(2), layer: below(200) - 100 };
        const result = outcome(() => {
            this.ids.push(this.collection.add(masked(mask, values)));
            return [this.ids.length - 1, this.collection.slotOf(this.ids.at(-1))];
        });
        return [["add", mask, Object.values(values), result]];
    }

    set() {
        const [mask, values] = [1 + below(7), { pick: below(2 ** 32), tint: vector(2), layer: below(200) - 100 }];
        return this.onInstance("set", [mask, Object.values(values)], (id) =>
            this.collection.set(id, masked(mask, values)),
        );
    }

    remove() {
        return this.onInstance("remove", [], (id) => {
            this.collection.remove(id);
            return [this.collection.count, repeat(this.collection.count, this.handleAt)];
        });
    }

    setWorld() {
        const world = anyMatrix();
        return this.onInstance("setworld", world, (id) => this.collection.setWorld(id, world));
    }

    setWorlds() {
        const [handles, firstRow, worlds] = [repeat(2, this.anyHandle), below(3), repeat(3, affine).flat()];
        const ids = handles.map((handle) => this.ids[handle]);
        const result = outcome(() => this.collection.setWorlds(ids, Float32Array.from(worlds), firstRow));
        return [["setworlds", handles.length, handles, firstRow, worlds.length / 16, worlds, result]];
    }

    bind() {
        const handle = this.anyHandle();
        this.sources[handle] = anyMatrix();
        const result = outcome(() => this.collection.bindWorld(this.ids[handle], () => this.sources[handle]));
        return [
            ["source", handle, this.sources[handle]],
            ["bind", handle, result],
        ];
    }

    unbind = () => this.onInstance("unbind", [], (id) => this.collection.unbindWorld(id));
    slotOf = () => this.onInstance("slotof", [], (id) => this.collection.slotOf(id));
    sync = () => [["sync", outcome(() => this.collection.syncWorlds())]];

    idAt() {
        const slot = below(this.collection.capacity + 1);
        return [["idat", slot, outcome(() => this.handleAt(slot))]];
    }

    record(slot) {
        const view = (type, offset, length) => [...new type(this.buffer.buffer, slot * RECORD_BYTES + offset, length)];
        const fields = [
            view(Float32Array, 0, 16),
            view(Uint32Array, 64, 1),
            view(Float32Array, 68, 2),
            view(Int32Array, 76, 1),
        ];
        return ["record", slot, this.handleAt(slot), fields];
    }

    publish() {
        writes.length = 0;
        const count = this.bridge.publish();
        for (const { bytes, offset } of writes) this.buffer.set(bytes, offset);
        const runs = writes.map(({ bytes, offset }) => [offset / RECORD_BYTES, bytes.length / RECORD_BYTES]);
        return [
            ["publish OK", count, runs.length, runs],
            ...repeat(this.collection.count, (slot) => this.record(slot)),
        ];
    }
}

export function collectionScript() {
    const capacity = 1 + below(10);
    const script = new Script(capacity);
    const steps = "add add add set remove setWorld setWorlds bind unbind unbind sync slotOf idAt publish".split(" ");
    return [
        ["new", capacity],
        ...script.add(7),
        ...repeat(100, () => script[oneOf(steps)]()).flat(),
        ...script.publish(),
    ];
}
