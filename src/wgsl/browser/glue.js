// Reads a literal for arithmetic.c, which has taken out its point: "15e-1" or "0x18p-4".
addToLibrary({
  dio_js_read_real__deps: ["$UTF8ToString"],
  /** @param {number} text */
  dio_js_read_real: (text) => {
    const [digits, powerOfTwo] = UTF8ToString(text).split("p");
    return Number(digits) * 2 ** Number(powerOfTwo ?? 0);
  },
});
