// For the type checker: what a JavaScript library sees once Emscripten has pasted it into a program. A `$name` in
// addToLibrary becomes the variable `name` there.

declare function addToLibrary(members: Record<string, unknown>): void;

declare const Module: {
  canvas: HTMLCanvasElement;
  graphics: import("../../../../web/diorama.js").Graphics & { translator: WebAssembly.Module };
  prepared?: import("../../../../web/files.js").Prepared;
  [setting: string]: any;
};

declare const HEAPU8: Uint8Array<ArrayBuffer>, HEAPU32: Uint32Array<ArrayBuffer>, HEAPF32: Float32Array<ArrayBuffer>;
declare function _free(address: number): void;
declare function UTF8ToString(address: number): string;
declare function UTF8ArrayToString(heap: Uint8Array, address: number, size: number): string;
declare function stringToUTF8(text: string, address: number, capacity: number): number;
declare function stringToNewUTF8(text: string): number;
declare function _exit(status: number): never;
declare function abort(reason: unknown): never;
declare function callUserCallback(callback: () => void): void;
declare const Asyncify: {
  handleSleep(start: (wake: () => void) => void): void;
  whenDone(): Promise<number>;
  asyncPromiseHandlers: object | null;
};
declare const GL: {
  createContext(canvas: HTMLCanvasElement, attributes: object): number;
  makeContextCurrent(handle: number): boolean;
};
declare const GLctx: WebGL2RenderingContext;

// ---- The back ends' ----

declare const dioLast: { message: string; copy: number };
declare const dioObjects: any[], dioFreeRefs: number[];
declare function dioKeep(value: unknown): number;
type WatchedDevice = GPUDevice & { loss?: GPUDeviceLostInfo; firstError?: GPUError; cause?: GPUError };
declare const dioGl: { losses: number; translator: Record<string, any> | null };

// ---- The loaders' ----

declare const wasmMemory: WebAssembly.Memory, wasmTable: WebAssembly.Table;
declare function _malloc(size: number): number;
declare function err(line: string): void;
declare function dioDecoder(name: "draco" | "meshopt"): any;
declare let dioDraco: { draco: any; decoder: any; geometry: any };
declare function _dio_draco_free(): void;

// ---- The window's ----

type Motion = { motion: number[]; drags: number[][]; wheel: number[]; text: string };
declare let dioInput: Motion & {
  listening: AbortController;
  keys: Uint8Array;
  pointer: number[];
  fingers: Map<number, number[]>;
  spread: number;
  isHovered: boolean;
  wishes?: Record<string, AbortController>;
  field?: HTMLInputElement;
};
declare function dioNoMotion(): Motion;
declare function dioKeyOf(code: string): number;
declare function dioHold(key: number, isDown: boolean): void;
declare function dioMove(x: number, y: number, isJump: boolean): void;
declare function dioOnKey(event: KeyboardEvent): void;
declare function dioOnTouch(event: PointerEvent): void;
declare function dioOnPointer(event: PointerEvent): void;
declare function dioOnWheel(event: WheelEvent): void;
declare function dioIsLocked(): boolean;
declare function dioOnLockedPointer(event: Event): void;
declare function dioWish(name: string, request: (() => Promise<void> | undefined) | null): AbortSignal | undefined;
