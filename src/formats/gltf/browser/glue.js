// draco.h and meshopt.h, through the makers' WebAssembly decoders. web/files.js fetches one when a model names it.
addToLibrary({
  /** @param {"draco" | "meshopt"} name */
  $dioDecoder: (name) => {
    const decoder = Module.prepared?.[name];
    if (!decoder) err(`The ${name} decoder is missing. Name the model in the "files" option of run().`);
    return decoder;
  },

  dio_meshopt_decode__deps: ["$dioDecoder"],
  /** @type {(bytes: number, size: number, mode: number, filter: number, count: number, stride: number, out: number) => boolean} */
  dio_meshopt_decode: (bytes, size, mode, filter, count, stride, out) => {
    try {
      dioDecoder("meshopt").decodeGltfBuffer(
        HEAPU8.subarray(out, out + count * stride),
        count,
        stride,
        HEAPU8.subarray(bytes, bytes + size),
        ["ATTRIBUTES", "TRIANGLES", "INDICES"][mode],
        ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"][filter],
      );
      return true;
    } catch {
      return false;
    }
  },

  // ---- Draco. With one thread, one stream is open at a time. ----

  $dioDraco: null,

  dio_draco_decode__deps: ["$dioDecoder", "$dioDraco", "dio_draco_free"],
  /** @param {number} bytes @param {number} size @param {number} outSize */
  dio_draco_decode: (bytes, size, outSize) => {
    try {
      const draco = dioDecoder("draco");
      const stream = HEAPU8.subarray(bytes, bytes + size);
      const isMesh = stream[7] === draco.TRIANGULAR_MESH;
      const [decoder, geometry] = [new draco.Decoder(), isMesh ? new draco.Mesh() : new draco.PointCloud()];
      dioDraco = { draco, decoder, geometry };
      if (decoder[isMesh ? "DecodeArrayToMesh" : "DecodeArrayToPointCloud"](stream, size, geometry).ok()) {
        HEAPU32.set([geometry.num_points(), isMesh ? geometry.num_faces() : 0], outSize / 4);
        return 1;
      }
      _dio_draco_free();
    } catch {
      // It traps when it runs out of memory.
    }
    return 0;
  },

  dio_draco_free: () => {
    dioDraco.draco.destroy(dioDraco.geometry);
    dioDraco.draco.destroy(dioDraco.decoder);
  },

  dio_draco_read_indices__deps: ["$dioDraco"],
  /** @param {number} _ @param {number} out */
  dio_draco_read_indices: (_, out) => {
    const { draco, decoder, geometry } = dioDraco;
    const size = geometry.num_faces() * 12;
    const start = draco._malloc(size);
    decoder.GetTrianglesUInt32Array(geometry, size, start);
    HEAPU8.set(draco.HEAPU8.subarray(start, start + size), out);
    draco._free(start);
  },

  dio_draco_read_attribute__deps: ["$dioDraco"],
  /** @param {number} _ @param {number} id @param {number} componentType @param {number} width @param {number} out */
  dio_draco_read_attribute: (_, id, componentType, width, out) => {
    const { draco, decoder, geometry } = dioDraco;
    const attribute = decoder.GetAttributeByUniqueId(geometry, id);
    if (!draco.getPointer(attribute)) return false;
    const kind = componentType - 5120;
    if (kind > 6) return false;
    const type = draco[`DT_${["INT8", "UINT8", "INT16", "UINT16", "INT32", "UINT32", "FLOAT32"][kind]}`];
    const componentSize = [1, 1, 2, 2, 4, 4, 4][kind];
    const [count, has, wants] = [geometry.num_points(), attribute.num_components(), width];
    const size = count * has * componentSize;
    const start = draco._malloc(size);
    const fits = Boolean(start) && decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, type, size, start);
    // Components that the accessor lacks are dropped, and those that the stream lacks are 0.
    const [from, kept] = [draco.HEAPU8, Math.min(has, wants) * componentSize];
    HEAPU8.fill(0, out, out + count * wants * componentSize);
    for (let point = 0; fits && point < count; point++) {
      const [source, target] = [start + point * has * componentSize, out + point * wants * componentSize];
      for (let i = 0; i < kept; i++) HEAPU8[target + i] = from[source + i];
    }
    draco._free(start);
    return fits;
  },
});
