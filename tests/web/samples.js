// Models that are made here, so that their pictures can be worked out on paper. They are served at /made/.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { made } from "./harness.js";

export const [RED, GREEN, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];

/** In one step, since other test files write and read the same ones. */
export function serve(name, bytes) {
  writeFileSync(join(made, `${name}.${process.pid}`), bytes);
  renameSync(join(made, `${name}.${process.pid}`), join(made, name));
}

/** A PNG of one colour. */
export function picture(color, width = 2, height = 2) {
  return PNG.sync.write({ width, height, data: Buffer.alloc(4 * width * height, Buffer.from(color)) });
}

/** Four by two pixels of pure blue at radiance 1. */
export const blueSky = Buffer.concat([
  Buffer.from("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"),
  Buffer.alloc(32, Buffer.from([0, 0, 128, 129])),
]);

const numbers = new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 2, 0, 0, 0, 4, 0, 0]);
export const buffer = Buffer.from(numbers.buffer);

/** A red square from -1 to 1. The animation "slide" moves it 4 to the right in 2 seconds, and "night" makes it blue. */
export function square(uri = `data:application/octet-stream;base64,${buffer.toString("base64")}`, changes = {}) {
  const unlit = (...color) => ({
    pbrMetallicRoughness: { baseColorFactor: color },
    extensions: { KHR_materials_unlit: {} },
    doubleSided: true,
  });
  const floats = (bufferView, type, count, more) => ({ bufferView, type, count, componentType: 5126, ...more });
  const night = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_materials_unlit", "KHR_materials_variants"],
    extensions: { KHR_materials_variants: { variants: [{ name: "night" }] } },
    buffers: [{ byteLength: 80, uri }],
    bufferViews: [0, 48, 56].map((byteOffset, i) => ({ buffer: 0, byteOffset, byteLength: [48, 8, 24][i] })),
    accessors: [
      floats(0, "VEC3", 4, { min: [-1, -1, 0], max: [1, 1, 0] }),
      floats(1, "SCALAR", 2, { min: [0], max: [2] }),
      floats(2, "VEC3", 2),
      floats(0, "VEC2", 4),
    ],
    materials: [{ name: "paint", ...unlit(1, 0, 0, 1) }, unlit(0, 0, 1, 1)],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 3 }, mode: 5, material: 0, extensions: night }] }],
    animations: [
      {
        name: "slide",
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
      },
    ],
    nodes: [{ name: "sheet", mesh: 0 }],
    scenes: [{ nodes: [0] }],
    ...changes,
  });
}
serve("square.gltf", square());

// Matte, of albedo 0.5, and facing a sun of 683 lux: its radiance is 0.5 * 683 / pi.
const sunlit = {
  extensionsUsed: ["KHR_lights_punctual"],
  extensions: { KHR_lights_punctual: { lights: [{ type: "directional", intensity: 683 }] } },
  materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.5, 0.5, 0.5, 1], metallicFactor: 0 } }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0 }] }],
  nodes: [{ mesh: 0 }, { extensions: { KHR_lights_punctual: { light: 0 } } }],
  scenes: [{ nodes: [0, 1] }],
};
serve("sunlit.gltf", square(undefined, sunlit));

/** The square with one unlit material, and with no variant or animation. */
export function plain(pbrMetallicRoughness, changes = {}) {
  return square(undefined, {
    extensions: undefined,
    animations: undefined,
    materials: [{ pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} }, doubleSided: true }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 3 }, mode: 5, material: 0 }] }],
    ...changes,
  });
}
const green = { baseColorFactor: [0, 1, 0, 1] };
serve("green.gltf", plain(green));

/** White, with a map from the file wood.png. */
export const wooden = plain(
  { baseColorTexture: { index: 0 } },
  { textures: [{ source: 0 }], images: [{ uri: "wood.png" }] },
);

// A floor 20 metres wide at y = 0, and a wall at z = -5.
const floor = { mesh: 0, rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [10, 10, 1] };
const wall = { mesh: 0, translation: [0, 2, -5], scale: [10, 2, 1] };
serve("place.gltf", plain(green, { nodes: [floor, wall], scenes: [{ nodes: [0, 1] }] }));

serve("apart.gltf", square("apart.bin"));
serve("apart.bin", buffer);
serve("blue.png", picture(BLUE));
serve("sky.hdr", blueSky);
serve("broken.glb", Buffer.from("glTF\x02\0\0\0\xff\0\0\0", "latin1"));
