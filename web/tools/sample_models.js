// Small glTF files that between them use what most real ones do. dry_run.js opens them.
// None may raise even a warning, or the texts of all errors would count as needed.

const PNG =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
const componentTypes = new Map(
  /** @type {[unknown, number][]} */ ([
    [Uint8Array, 5121],
    [Int16Array, 5122],
    [Uint16Array, 5123],
    [Uint32Array, 5125],
    [Float32Array, 5126],
  ]),
);
const widths = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

/** Gathers accessors, and writes a file that has them. */
class Writer {
  /** @type {object[]} */ accessors = [];
  /** @type {object[]} */ bufferViews = [];
  bytes = Buffer.alloc(0);

  /** @param {ArrayBufferView} data */
  view(data) {
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    this.bufferViews.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: bytes.length });
    this.bytes = Buffer.concat([this.bytes, bytes, Buffer.alloc(-bytes.length & 3)]);
    return this.bufferViews.length - 1;
  }

  /** @param {keyof widths} type @param {number[]} numbers @param {any} [Kind] @param {object} [more] */
  add(type, numbers, Kind = Float32Array, more = {}) {
    const [bufferView, count] = [this.view(new Kind(numbers)), numbers.length / widths[type]];
    return this.accessors.push({ type, bufferView, count, componentType: componentTypes.get(Kind), ...more }) - 1;
  }

  /** A bumpy square of `side` by `side` vertices. @param {number} side @param {number} material */
  grid(side, material) {
    const cells = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
    const each = (/** @type {(x: number, y: number) => number[]} */ make) => cells.flatMap(([x, y]) => make(x, y));
    const corners = (/** @type {number} */ i) => [i, i + 1, i + side, i + side, i + 1, i + side + 1];
    const indices = each((x, y) => (Math.max(x, y) < side - 1 ? corners(y * side + x) : []));
    const positions = each((x, y) => [x / side, y / side, ((x * y) % 3) / side]);
    const attributes = {
      POSITION: this.add("VEC3", positions, Float32Array, { min: [0, 0, 0], max: [1, 1, 1] }),
      NORMAL: this.add(
        "VEC3",
        each(() => [0, 0, 1]),
      ),
      TEXCOORD_0: this.add(
        "VEC2",
        each((x, y) => [x / side, y / side]),
      ),
    };
    return { attributes, indices: this.add("SCALAR", indices, side > 4 ? Uint32Array : Uint16Array), material };
  }

  /** @param {{nodes: object[], [member: string]: unknown}} json @param {string} [uri] Of the buffer. */
  json(json, uri) {
    const { accessors, bufferViews, bytes } = this;
    const asset = { version: "2.0", generator: "Diorama \u00e9\n" };
    const scenes = [{ nodes: [0] }];
    const nodes = [{ name: "all", children: json.nodes.map((_, i) => i + 1) }, ...json.nodes];
    const buffers = [{ byteLength: bytes.length, uri }];
    return Buffer.from(JSON.stringify({ asset, accessors, bufferViews, buffers, scene: 0, scenes, ...json, nodes }));
  }

  /** @param {{nodes: object[], [member: string]: unknown}} json */
  glb(json) {
    const words = (/** @type {number[]} */ ...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
    const text = this.json(json);
    const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
    const chunks = [words(padded.length, 0x4e4f534a), padded, words(this.bytes.length, 0x4e4942), this.bytes];
    return Buffer.concat([words(0x46546c67, 2, 28 + padded.length + this.bytes.length), ...chunks]);
  }
}

const map = { index: 0, extensions: { KHR_texture_transform: { rotation: 0.5, scale: [2, 2] } } };
const textured = {
  pbrMetallicRoughness: { baseColorTexture: map, metallicRoughnessTexture: { index: 1 }, roughnessFactor: 1e-7 },
  normalTexture: { index: 1, scale: 0.5 },
  occlusionTexture: { index: 1 },
  emissiveTexture: { index: 0 },
  emissiveFactor: [1, 1, 1],
};
const layers = {
  KHR_materials_clearcoat: { clearcoatFactor: 1 },
  KHR_materials_sheen: { sheenColorFactor: [1, 1, 1] },
  KHR_materials_specular: { specularFactor: 0.5 },
  KHR_materials_iridescence: { iridescenceFactor: 1 },
  KHR_materials_anisotropy: { anisotropyStrength: 1 },
};
const glass = { KHR_materials_transmission: { transmissionFactor: 1 }, KHR_materials_volume: { thicknessFactor: 1 } };
const materials = [
  textured,
  { name: "layers", extensions: layers, doubleSided: true },
  { ...textured, alphaMode: "MASK" },
  { ...textured, alphaMode: "BLEND" },
  { extensions: glass, pbrMetallicRoughness: { roughnessFactor: 0.5, metallicFactor: 0 }, doubleSided: false },
  { extensions: { KHR_materials_unlit: {} } },
  { extensions: { KHR_materials_unlit: {} } },
];
const textures = [{ source: 0, sampler: 0 }, { source: 1 }];
const samplers = [{ wrapS: 33071, minFilter: 9987 }];

/** A thing for sale: many materials and parts, variants and a camera, in one GLB. @param {number} kinds Of material. */
function product(kinds) {
  const writer = new Writer();
  // Only their signatures are read, since the dry run's browser pretends to decode them.
  const images = ["\xff\xd8\xff\xda", "RIFF    WEBP"].map((text) => ({
    bufferView: writer.view(Buffer.from(text.padEnd(32), "latin1")),
  }));
  writer.view(new Uint8Array(9 << 20)); // large blocks are allocated and copied in another way
  const variants = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  const primitives = materials
    .slice(0, kinds)
    .map((_, i) => ({ ...writer.grid(i ? 3 : 48, i), extensions: i ? {} : variants }));
  const matrix = [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 1, 1];
  const parts = Array.from({ length: 40 }, (_, i) => ({
    mesh: 1,
    translation: [0, i / 40, 0],
    rotation: [0, 1, 0, 0],
  }));
  const twins = [writer.grid(2, 5), writer.grid(3, 6)]; // small meshes of like materials are drawn together
  const instances = {
    EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: writer.add("VEC3", [0, 0, 0, 0, 0, 1]) } },
  };
  return writer.glb({
    extensionsUsed: ["KHR_materials_variants", "KHR_texture_transform"],
    extensionsRequired: ["KHR_texture_transform"],
    extensions: { KHR_materials_variants: { variants: [{ name: "other" }] } },
    ...{ materials, textures, samplers, images },
    meshes: [{ primitives }, { primitives: [writer.grid(2, 1)] }, { primitives: twins }],
    cameras: [{ type: "perspective", perspective: { yfov: 1, znear: 0.1 } }],
    nodes: [{ mesh: 0 }, { mesh: 0, matrix }, { camera: 0 }, { mesh: 2 }, { mesh: 1, extensions: instances }, ...parts],
  });
}

/** A character with a skin, a morph target and an animation, in a glTF beside its buffer. */
function character() {
  const writer = new Writer();
  const fourTimes = (/** @type {number[]} */ ...numbers) => [numbers, numbers, numbers, numbers].flat();
  const { attributes, indices } = writer.grid(2, 0);
  const more = {
    JOINTS_0: writer.add("VEC4", fourTimes(0, 0, 0, 0), Uint8Array),
    WEIGHTS_0: writer.add("VEC4", fourTimes(1, 0, 0, 0)),
    TANGENT: writer.add("VEC4", fourTimes(1, 0, 0, 1)),
    COLOR_0: writer.add("VEC4", fourTimes(9, 9, 9, 9), Uint16Array, { normalized: true }),
    TEXCOORD_1: attributes.TEXCOORD_0,
  };
  const [changed, values] = [writer.view(new Uint16Array([1])), writer.view(new Float32Array([0, 0, 1]))];
  const sparse = { count: 1, indices: { bufferView: changed, componentType: 5123 }, values: { bufferView: values } };
  const targets = [
    { POSITION: writer.add("VEC3", fourTimes(0, 0, 0), Float32Array, { sparse }), NORMAL: attributes.NORMAL },
  ];
  const input = writer.add("SCALAR", [0, 1], Float32Array, { min: [0], max: [1] });
  const outputs = {
    translation: writer.add("VEC3", [0, 0, 0, 0, 1, 0]),
    rotation: writer.add("VEC4", [0, 0, 0, 1, 0, 1, 0, 0]),
    scale: writer.add("VEC3", [1, 1, 1, 2, 2, 2]),
    weights: writer.add("SCALAR", [0, 1]),
  };
  const animation = {
    samplers: Object.values(outputs).map((output) => ({ input, output })),
    channels: Object.keys(outputs).map((path, sampler) => ({ sampler, target: { path, node: sampler < 3 ? 2 : 1 } })),
  };
  const inverseBindMatrices = writer.add("MAT4", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  const skinned = { attributes: { ...attributes, ...more }, indices, targets, material: 0 };
  const json = {
    ...{ materials: [textured], textures, samplers, images: [{ uri: PNG }, { uri: "a%20map.png" }] },
    meshes: [{ primitives: [skinned] }, { primitives: [{ attributes: { POSITION: attributes.POSITION }, indices }] }],
    skins: [{ joints: [2], inverseBindMatrices }],
    animations: [animation],
    nodes: [{ mesh: 0, skin: 0 }, { mesh: 1 }],
  };
  return { "character.gltf": writer.json(json, "character.bin"), "character.bin": writer.bytes };
}

/** By name. @type {Record<string, Buffer>} */
export const sampleFiles = {
  "opaque.glb": product(2),
  "product.glb": product(materials.length),
  ...character(),
  "a map.png": Buffer.from(PNG.split(",")[1], "base64"),
};
