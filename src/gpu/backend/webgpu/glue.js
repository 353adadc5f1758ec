// The browser's WebGPU for C; glue.h says what each function does.
addToLibrary({
  $dioObjects: [null],
  $dioFreeRefs: [],

  $dioKeep__deps: ["$dioObjects", "$dioFreeRefs"],
  /** @param {unknown} value */
  $dioKeep: (value) => {
    const ref = dioFreeRefs.pop() ?? dioObjects.length;
    dioObjects[ref] = value;
    if (value instanceof Promise) {
      const outcome = (dioObjects[ref] = { state: 0, value: undefined });
      value.then(
        (result) => Object.assign(outcome, { state: 1, value: result }),
        (error) => Object.assign(outcome, { state: -1, value: error.message }),
      );
    }
    return ref;
  },

  dio_js_drop__deps: ["$dioObjects", "$dioFreeRefs"],
  /** @param {number} ref */
  dio_js_drop: (ref) => {
    if (!ref) return;
    dioObjects[ref] = null;
    dioFreeRefs.push(ref);
  },

  dio_js_call__deps: ["$dioKeep", "$dioLast", "$UTF8ToString"],
  /** @param {number} target @param {number} method @param {number} text */
  dio_js_call: (target, method, text) => {
    try {
      const values = JSON.parse(`[${UTF8ToString(text).replaceAll("'", '"')}]`, (_, value) => {
        if (typeof value !== "string" || value[0] !== "#") return value;
        return value === "#heap" ? HEAPU8 : dioObjects[Number(value.slice(1))];
      });
      const result = dioObjects[target][UTF8ToString(method)](...values);
      return result === undefined ? 0 : dioKeep(result);
    } catch (error) {
      dioLast.message = String(error);
      return -1;
    }
  },

  dio_js_outcome__deps: ["$dioObjects", "$dioLast"],
  /** @param {number} promise */
  dio_js_outcome: (promise) => {
    const { state, value } = dioObjects[promise];
    if (state < 0) dioLast.message = value;
    return state;
  },

  // ---- The device ----

  dio_js_request_device__deps: ["$dioKeep"],
  /** @param {number} lowPower @param {number} defaultLimits */
  dio_js_request_device: (lowPower, defaultLimits) => {
    const request = async () => {
      const adapter = await navigator.gpu.requestAdapter({
        powerPreference: lowPower ? "low-power" : "high-performance",
      });
      if (!adapter) throw new Error("the browser has no WebGPU adapter");
      /** @type {GPUFeatureName[]} */
      const wanted = [
        "timestamp-query",
        "indirect-first-instance",
        "depth-clip-control",
        "shader-f16",
        "texture-compression-bc",
        "texture-compression-etc2",
        "texture-compression-astc",
      ];
      if (!defaultLimits) wanted.push("float32-filterable"); // many phones lack it
      /** @type {Record<string, number>} */
      const requiredLimits = {};
      for (const name in defaultLimits ? {} : adapter.limits) requiredLimits[name] = Reflect.get(adapter.limits, name);
      const requiredFeatures = wanted.filter((name) => adapter.features.has(name));
      /** @type {WatchedDevice} */
      const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
      device.lost.then((reason) => (device.loss = reason));
      device.addEventListener("uncapturederror", (event) => {
        event.preventDefault(); // the program hears of it, and not the console
        // Each use of a bad object is an error too, but only the first says what is wrong with it.
        if (!event.error.message.includes("due to a previous error")) device.cause = event.error;
        device.firstError ??= device.cause ?? event.error;
      });
      return device;
    };
    return dioKeep(request());
  },

  dio_js_result__deps: ["$dioKeep"],
  /** @param {number} promise */
  dio_js_result: (promise) => dioKeep(dioObjects[promise].value),

  dio_js_queue__deps: ["$dioKeep"],
  /** @param {number} device */
  dio_js_queue: (device) => dioKeep(dioObjects[device].queue),

  /** @param {number} device @param {number} name */
  dio_js_limit: (device, name) => dioObjects[device].limits[UTF8ToString(name)],

  /** @param {number} device @param {number} name */
  dio_js_has_feature: (device, name) => dioObjects[device].features.has(UTF8ToString(name)),

  dio_js_is_lost__deps: ["$dioLast"],
  /** @param {number} ref */
  dio_js_is_lost: (ref) => {
    /** @type {WatchedDevice} */
    const { loss } = dioObjects[ref];
    if (loss) dioLast.message = loss.message || loss.reason;
    return Boolean(loss);
  },

  dio_js_take_error__deps: ["$dioLast"],
  /** @param {number} ref */
  dio_js_take_error: (ref) => {
    /** @type {WatchedDevice} */
    const device = dioObjects[ref];
    const error = device.firstError;
    if (!error) return 0;
    device.firstError = undefined;
    dioLast.message = error.message.trim().replace(/\s+/g, " ");
    return error instanceof GPUOutOfMemoryError ? 2 : 1;
  },

  // ---- Shaders ----

  dio_js_compile__deps: ["$dioKeep"],
  /** @param {number} device @param {number} text */
  dio_js_compile: (device, text) => dioKeep(dioObjects[device].createShaderModule({ code: UTF8ToString(text) })),

  dio_js_verdict__deps: ["$dioKeep"],
  /** @param {number} ref */
  dio_js_verdict: (ref) => {
    /** @type {GPUShaderModule} */
    const module = dioObjects[ref];
    return dioKeep(
      module.getCompilationInfo().then(({ messages }) => {
        const first = messages.find(({ type }) => type === "error");
        if (first) throw new Error(`${first.lineNum}:${first.linePos}: ${first.message}`);
      }),
    );
  },

  // ---- The canvas ----

  dio_js_canvas_context__deps: ["$dioKeep"],
  dio_js_canvas_context: () => {
    const context = Module.canvas.getContext("webgpu");
    return context ? dioKeep(context) : 0;
  },

  dio_js_prefers_bgra: () => navigator.gpu.getPreferredCanvasFormat() === "bgra8unorm",

  // ---- Bytes ----

  /** @param {number} queue @param {number} buffer @param {number} offset @param {number} bytes @param {number} size */
  dio_js_write_buffer: (queue, buffer, offset, bytes, size) =>
    dioObjects[queue].writeBuffer(dioObjects[buffer], offset, HEAPU8, bytes, size),

  /** @param {number} buffer @param {number} out */
  dio_js_read_mapped: (buffer, out) => HEAPU8.set(new Uint8Array(dioObjects[buffer].getMappedRange()), out),

  // ---- What every draw calls ----

  /** @param {number} encoder @param {number} pipeline */
  dio_js_set_pipeline: (encoder, pipeline) => dioObjects[encoder].setPipeline(dioObjects[pipeline]),

  /** @type {(encoder: number, index: number, group: number, offsets: number, count: number) => void} */
  dio_js_set_group: (encoder, index, group, offsets, count) =>
    dioObjects[encoder].setBindGroup(index, dioObjects[group], HEAPU32, offsets / 4, count),

  /** @param {number} encoder @param {number} slot @param {number} buffer @param {number} offset */
  dio_js_set_stream: (encoder, slot, buffer, offset) =>
    dioObjects[encoder].setVertexBuffer(slot, dioObjects[buffer], offset),

  /** @param {number} encoder @param {number} isShort @param {number} buffer @param {number} offset */
  dio_js_set_indices: (encoder, isShort, buffer, offset) =>
    dioObjects[encoder].setIndexBuffer(dioObjects[buffer], isShort ? "uint16" : "uint32", offset),

  /** @type {(encoder: number, count: number, instances: number, first: number, firstInstance: number) => void} */
  dio_js_draw: (encoder, count, instances, first, firstInstance) =>
    dioObjects[encoder].draw(count, instances, first, firstInstance),

  /** @type {(encoder: number, count: number, instances: number, first: number, base: number, firstInstance: number) => void} */
  dio_js_draw_indexed: (encoder, count, instances, first, base, firstInstance) =>
    dioObjects[encoder].drawIndexed(count, instances, first, base, firstInstance),
});
