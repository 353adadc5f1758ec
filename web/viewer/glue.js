// What the viewer's program asks of engine.js.
addToLibrary({
  page_js_shader__deps: ["$UTF8ToString", "$stringToNewUTF8"],
  /** @param {number} address */
  page_js_shader: (address) => {
    const name = UTF8ToString(address);
    const copies = (Module.shaderCopies ??= {});
    const text = copies[name] ? "" : Module.findShader(name);
    return text ? (copies[name] = stringToNewUTF8(text)) : (copies[name] ?? 0);
  },
});
