// bundle.js LINKED SITE PACKAGE VERSION: writes the element's scripts to the site, and gathers its npm package.
import { build, transform } from "esbuild";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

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

const entryPoints = {
  "diorama-viewer": join(web, "diorama-viewer.js"),
  "viewer/controls": join(web, "viewer/controls.js"),
  "viewer/program": join(linked, "program.js"),
};
await build({
  entryPoints,
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  plugins: [plugin],
});

const scripts = Object.keys(entryPoints).map((name) => `${name}.js`);
rmSync(packaged, { recursive: true, force: true });
cpSync(join(web, "package"), packaged, { recursive: true });
cpSync(join(web, "../LICENSE"), join(packaged, "LICENSE"));
for (const name of [...scripts, "viewer/program.wasm", "viewer/rest.wasm", "translator.wasm", "decoders"]) {
  cpSync(join(site, name), join(packaged, name), { recursive: true });
}
const manifest = JSON.parse(readFileSync(join(packaged, "package.json"), "utf8"));
writeFileSync(join(packaged, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
