// node record.js FOLDER: runs vgpu on seeded inputs, and writes its results into FOLDER/vectors for dio-conformance to
// replay. It also writes the two pages of vgpu's manual whose shaders tests/chapter runs into FOLDER/spec.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { calls } from "./calls.js";
import { collectionScript } from "./collections.js";
import { hierarchyScript } from "./hierarchies.js";
import { docsManifest } from "./node_modules/vgpu/dist/cli/lib/generated/docs-manifest.generated.js";
import { recipeCases } from "./recipes.js";
import { repeat } from "./values.js";

function write(folder, name, text) {
    const path = join(process.argv[2], folder);
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, name), text);
}

const recordings = {
    hierarchy: repeat(40, hierarchyScript).flat(),
    instances: repeat(12, collectionScript).flat(),
    recipes: recipeCases(),
};
for (const [name, call] of Object.entries(calls)) recordings[name] = repeat(200, () => ["random", call()]);
for (const [name, lines] of Object.entries(recordings)) {
    write("vectors", `${name}.txt`, lines.map((tokens) => tokens.flat(Infinity).join(" ") + "\n").join(""));
}
for (const page of ["scene-composition", "instance-geometry"]) {
    write(
        "spec",
        `${page}.md`,
        docsManifest.records.find((record) => record.repoPath.endsWith(`/${page}.docs.md`)).content,
    );
}
