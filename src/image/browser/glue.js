// The pictures that web/files.js has had the browser decode; codecs.c says what each function does.
addToLibrary({
  /** @param {number} bytes @param {number} size @param {number} outSize */
  dio_js_probe_picture: (bytes, size, outSize) => {
    const bitmap = Module.prepared?.pictures.find(HEAPU8.subarray(bytes, bytes + size));
    if (bitmap === undefined) Module.prepared?.pictures.want(HEAPU8.subarray(bytes, bytes + size));
    if (bitmap) HEAPU32.set([bitmap.width, bitmap.height], outSize / 4);
    return bitmap ? 2 : bitmap === null ? 1 : 0;
  },

  /** @param {number} bytes @param {number} size @param {number} out */
  dio_js_read_picture: (bytes, size, out) =>
    Module.prepared?.pictures.read(HEAPU8.subarray(bytes, bytes + size), HEAPU8.subarray(out)),
});
