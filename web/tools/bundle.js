// bundle.js LINKED SITE PACKAGE VERSION: writes the element's scripts to the site, and gathers its npm package.
import { build, transform } from "esbuild";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { minify } from "terser";

const [linked, site, packaged, version] = process.argv.slice(2);
const web = fileURLToPath(new URL("..", import.meta.url));

/** @type {import("esbuild").Plugin} */
const plugin = {
  name: "diorama",
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined));
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

/** @param {string} path */
async function bundled(path) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    write: false,
    format: "esm",
    target: "es2022",
    plugins: [plugin],
  });
  return outputFiles[0].text;
}

const program = readFileSync(join(linked, "program.js"), "utf8");
const texts = {
  "diorama-viewer.js": await bundled(join(web, "diorama-viewer.js")),
  "viewer/controls.js": await bundled(join(web, "viewer/controls.js")),
  // On WebGPU the program never calls WebGL, and Terser drops the functions that it is not given.
  "viewer/program.js": program.replace(/\b(gl[A-Z]\w+|dio_js_open_context|dio_js_translate): _\w+/g, "$1: abort"),
  "viewer/program-gl.js": program,
};
for (const [name, text] of Object.entries(texts)) {
  const { code = "" } = await minify(text, { module: true, ecma: 2020, compress: { passes: 2 } });
  writeFileSync(join(site, name), code);
}

rmSync(packaged, { recursive: true, force: true });
cpSync(join(web, "package"), packaged, { recursive: true });
cpSync(join(web, "../LICENSE"), join(packaged, "LICENSE"));
for (const name of [...Object.keys(texts), "viewer/program.wasm", "viewer/rest.wasm", "translator.wasm", "decoders"]) {
  cpSync(join(site, name), join(packaged, name), { recursive: true });
}
const manifest = JSON.parse(readFileSync(join(packaged, "package.json"), "utf8"));
writeFileSync(join(packaged, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
