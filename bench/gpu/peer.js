// What the two subjects in JavaScript share: Dawn's device, the arrays of workloads.py, and the requests of run.py.
/// <reference types="@webgpu/types" />
import { readFileSync, writeFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { createInterface } from "node:readline";
import { create, globals } from "webgpu";

export const [WIDTH, HEIGHT, FOV, NEAR, FAR] = [1920, 1080, 60, 1, 15000];
const FRAMES_IN_FLIGHT = 2;
const folder = process.argv[3];
export const workload = process.argv[2];
export const moved = Number(process.argv[4]);

/** @param {string} name @returns {ArrayBuffer} */
export const read = (name) => new Uint8Array(readFileSync(`${folder}/${name}`)).buffer;

export const meshes = new Uint32Array(read("meshes.u32"));
/** @type {(name: string) => ArrayBuffer} */
const readUnlessInFile = (name) => (workload === "parts" ? new ArrayBuffer(0) : read(name));
export const positions = new Float32Array(readUnlessInFile("positions.f32"));
export const normals = new Float32Array(readUnlessInFile("normals.f32"));
export const indices = new Uint32Array(readUnlessInFile("indices.u32"));
export const materials = new Float32Array(read("materials.f32"));
export const objects = new Uint32Array(read("objects.u32"));
export const poses = new Float32Array(read("poses.f32"));
export const cameras = new Float32Array(read("cameras.f32"));
export const count = objects.length / 3;

/** Calls `move` for each row that a frame moves, with the offset of its new pose.
 * @param {number} frame @param {(row: number, offset: number) => void} move @returns {void} */
export function forEachMoved(frame, move) {
  const [row, pose] = [(frame * moved) % count, (frame * moved + count) % (2 * count)];
  for (let i = 0; i < moved; i++) move(row + i, 10 * (pose + i));
}

Object.assign(globalThis, globals);
export const webgpu = create([]);
const adapter = await webgpu.requestAdapter({ powerPreference: "high-performance" });
if (!adapter) throw new Error("Dawn finds no adapter");
const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
export const device = await adapter.requestDevice({
  requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features].filter((name) => /^core-/.test(name))),
  requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
});

/** @param {(frame: number) => void} draw @param {number} first @param {number} frames @returns {Promise<number>} */
async function drawFrames(draw, first, frames) {
  const start = performance.now();
  const inFlight = [];
  for (let frame = first; frame < first + frames; frame++) {
    draw(frame);
    inFlight.push(device.queue.onSubmittedWorkDone());
    if (inFlight.length > FRAMES_IN_FLIGHT) await inFlight.shift();
  }
  await Promise.all(inFlight);
  return (performance.now() - start) / 1000;
}

/** @param {(frame: number) => void} draw @param {() => Promise<NodeJS.ArrayBufferView>} picture
 * @returns {Promise<never>} */
export async function serve(draw, picture) {
  for await (const line of createInterface({ input: process.stdin })) {
    const [request, first, frames] = line.split(" ");
    if (request === "save") writeFileSync(`${folder}/picture.rgba`, await picture());
    process.stdout.write(`${await drawFrames(draw, Number(first), Number(frames))}\n`);
  }
  process.exit(0);
}
