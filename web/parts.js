// The parts of the viewer that are fetched when they are needed. Bundlers find them by these spellings.

export const programUrl = new URL("./viewer/program.wasm", import.meta.url);
export const restUrl = new URL("./viewer/rest.wasm", import.meta.url);
/** @param {string} backend */
export const importProgram = (backend) =>
  backend === "gl" ? import("./viewer/program-gl.js") : import("./viewer/program.js");
export const importControls = () => import("./viewer/controls.js");
