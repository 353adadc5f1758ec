// The workloads on three.js's WebGPURenderer.
import * as three from "three/webgpu";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import * as peer from "./peer.js";

/** @typedef {(frame: number) => void} Update */

const CITY_TILE = 700; // wide enough for few draws, and narrow enough for the frustum to cull most
const scene = new three.Scene();

/** @param {number} index @returns {three.BufferGeometry} */
function geometryOf(index) {
  const [firstVertex, vertices, firstIndex, indices] = peer.meshes.subarray(4 * index);
  const geometry = new three.BufferGeometry();
  for (const [name, array] of Object.entries({ position: peer.positions, normal: peer.normals })) {
    geometry.setAttribute(name, new three.BufferAttribute(array.slice(3 * firstVertex, 3 * (firstVertex + vertices)), 3));
  }
  return geometry.setIndex(new three.BufferAttribute(peer.indices.slice(firstIndex, firstIndex + indices), 1));
}

const isFromFile = peer.workload === "parts";
const geometries = Array.from({ length: isFromFile ? 0 : peer.meshes.length / 4 }, (_, index) => geometryOf(index));
const materials = Array.from({ length: isFromFile ? 0 : peer.materials.length / 4 }, (_, index) => {
  const color = new three.Color().fromArray(peer.materials, 4 * index);
  return new three.MeshStandardMaterial({ color, roughness: peer.materials[4 * index + 3] });
});

/** @template {three.Object3D} T @param {T} object @param {number} offset @returns {T} */
function place(object, offset) {
  object.position.fromArray(peer.poses, offset);
  object.quaternion.fromArray(peer.poses, offset + 3);
  object.scale.fromArray(peer.poses, offset + 7);
  return object;
}

const [position, quaternion, scale] = [new three.Vector3(), new three.Quaternion(), new three.Vector3()];
const matrix = new three.Matrix4();

/** @param {number} offset @returns {three.Matrix4} */
function matrixAt(offset) {
  position.fromArray(peer.poses, offset);
  return matrix.compose(position, quaternion.fromArray(peer.poses, offset + 3), scale.fromArray(peer.poses, offset + 7));
}

/** @returns {Update} */
function boxes() {
  const mesh = new three.InstancedMesh(geometries[0], new three.MeshBasicMaterial(), peer.count);
  const slots = new Uint32Array(peer.count);
  for (let slot = 0; slot < peer.count; slot++) {
    const row = peer.objects[3 * slot + 2];
    slots[row] = slot;
    mesh.setColorAt(slot, materials[peer.objects[3 * slot + 1]].color);
    mesh.setMatrixAt(slot, matrixAt(10 * row));
  }
  mesh.frustumCulled = false;
  scene.add(mesh);
  return (frame) => {
    peer.forEachMoved(frame, (row, offset) => mesh.setMatrixAt(slots[row], matrixAt(offset)));
    mesh.instanceMatrix.needsUpdate = true;
  };
}

/** @returns {Update} */
function objects() {
  const meshes = Array.from({ length: peer.count }, (_, i) => {
    return new three.Mesh(geometries[peer.objects[3 * i]], materials[peer.objects[3 * i + 1]]);
  });
  for (const mesh of meshes) scene.add(mesh);
  return (frame) => peer.forEachMoved(frame, (row, offset) => place(meshes[row], offset));
}

/** An InstancedMesh for each mesh in each tile. @returns {Update} */
function city() {
  /** @type {Map<string, number[]>} */
  const tiles = new Map();
  for (let i = 0; i < peer.count; i++) {
    const key = [peer.objects[3 * i], ...[0, 2].map((axis) => Math.floor(peer.poses[10 * i + axis] / CITY_TILE))].join();
    if (!tiles.has(key)) tiles.set(key, []);
    tiles.get(key)?.push(i);
  }
  for (const rows of tiles.values()) {
    const kind = peer.objects[3 * rows[0]];
    const mesh = new three.InstancedMesh(geometries[kind], materials[kind], rows.length);
    rows.forEach((row, slot) => mesh.setMatrixAt(slot, matrixAt(10 * row)));
    mesh.matrixAutoUpdate = false;
    scene.add(mesh);
  }
  return () => {};
}

/** @returns {Promise<Update>} */
async function crowd() {
  const model = await new GLTFLoader().parseAsync(peer.read("character.glb"), "");
  const starts = new Float32Array(peer.read("starts.f32"));
  const mixers = Array.from(starts, (_, i) => {
    const character = place(clone(model.scene), 10 * i);
    character.traverse((part) => (part.frustumCulled = false));
    scene.add(character);
    const mixer = new three.AnimationMixer(character);
    mixer.clipAction(model.animations[0]).play();
    return mixer;
  });
  return (frame) => mixers.forEach((mixer, i) => mixer.setTime(starts[i] + frame / 60));
}

/** The file as GLTFLoader gives it, with its matrices composed once. @returns {Promise<Update>} */
async function parts() {
  const model = await new GLTFLoader().parseAsync(peer.read("model.glb"), "");
  scene.add(model.scene).updateMatrixWorld();
  scene.matrixWorldAutoUpdate = false;
  return () => {};
}

for (const [intensity, ...direction] of [
  [2.5, -0.5, -0.7, -0.5],
  [1, 0.7, -0.3, -0.2],
]) {
  const light = new three.DirectionalLight(0xffffff, intensity);
  light.position.fromArray(direction).negate();
  scene.add(light);
}

// The renderer counts a frame, and so updates skeletons, when the browser calls its loop.
/** @type {(time: number) => void} */
let nextAnimationFrame = () => {};
const requestAnimationFrame = (/** @type {(time: number) => void} */ callback) => (nextAnimationFrame = callback);
Object.assign(globalThis, { self: { requestAnimationFrame } });
Object.defineProperty(globalThis, "navigator", { value: { gpu: peer.webgpu, userAgent: "" } });
const canvas = /** @type {any} */ ({ width: 1, height: 1, style: {}, getContext: () => ({ configure() {} }) });
const renderer = await new three.WebGPURenderer({ device: peer.device, canvas, alpha: false }).init();
const picture = new three.RenderTarget(peer.WIDTH, peer.HEIGHT, { colorSpace: three.SRGBColorSpace });
renderer.setRenderTarget(picture);

const camera = new three.PerspectiveCamera(peer.FOV, peer.WIDTH / peer.HEIGHT, peer.NEAR, peer.FAR);
/** @type {Record<string, () => Update | Promise<Update>>} */
const workloads = { swarm: boxes, sparse: boxes, objects, city, crowd, parts, scan: objects };
const update = await workloads[peer.workload]();

await peer.serve(
  (frame) => {
    nextAnimationFrame(frame);
    update(frame);
    const row = (6 * frame) % peer.cameras.length;
    camera.position.fromArray(peer.cameras, row);
    camera.lookAt(position.fromArray(peer.cameras, row + 3));
    renderer.render(scene, camera);
  },
  () => renderer.readRenderTargetPixelsAsync(picture, 0, 0, peer.WIDTH, peer.HEIGHT),
);
