// What the viewer's program asks of engine.js.
addToLibrary({
  page_js_read__deps: ["$UTF8ToString", "malloc"],
  /** @param {number} path @param {number} outSize */
  page_js_read: (path, outSize) => {
    const bytes = Module.prepared?.bytesOf(UTF8ToString(path));
    const copy = bytes ? _malloc(bytes.length + 1) >>> 0 : 0;
    if (bytes && !copy) throw new RangeError("the file does not fit");
    if (bytes) HEAPU8.set(bytes, copy);
    HEAPU32[outSize / 4] = bytes?.length ?? 0;
    return copy;
  },

  /** @param {number} text @param {number} outLength */
  page_js_parse_number: (text, outLength) => {
    let word = "";
    for (let at = text; HEAPU8[at] > 42 && HEAPU8[at] !== 44; at++) word += String.fromCharCode(HEAPU8[at]);
    const [digits = "NaN"] = /^[+-]?(?!0x)(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/i.exec(word) ?? [];
    HEAPU32[outLength / 4] = digits.length;
    return Number(digits);
  },

  page_js_shader__deps: ["$UTF8ToString", "$stringToNewUTF8"],
  /** @param {number} address */
  page_js_shader: (address) => {
    const name = UTF8ToString(address);
    const copies = (Module.shaderCopies ??= {});
    const text = copies[name] ? "" : Module.findShader(name);
    return text ? (copies[name] = stringToNewUTF8(text)) : (copies[name] ?? 0);
  },
});
