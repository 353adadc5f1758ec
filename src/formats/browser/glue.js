// What a load asks the page for. C cannot wait, so whatever is not ready is noted, and the page loads again once it is.
addToLibrary({
  dio_js_find_reader__deps: ["$UTF8ToString", "$wasmTable", "malloc"],
  /** @param {number} module @param {number} name @param {number} lent */
  dio_js_find_reader: (module, name, lent) => {
    const addresses = new Map();
    for (let at = lent / 4; HEAPU32[at]; at += 2) addresses.set(UTF8ToString(HEAPU32[at]), HEAPU32[at + 1]);
    const program = { memory: wasmMemory, table: wasmTable, allocate: _malloc, addresses };
    return Module.prepared?.readers.find(UTF8ToString(module), UTF8ToString(name), program) ?? 0;
  },

  dio_note_search__deps: ["$UTF8ToString"],
  /** @param {number} folder @param {number} name */
  dio_note_search: (folder, name) => Module.prepared?.want(UTF8ToString(folder), UTF8ToString(name)),
});
