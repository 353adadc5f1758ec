// The types of <diorama-viewer>. docs/viewer.md in Diorama's source explains each name.

/** An attribute's text, or null without it. A number may be assigned too. */
type Value = string | number | null;

/** The attributes, by the names of their properties. */
export interface DioramaViewerAttributes {
  src: string | null;
  alt: string | null;
  poster: string | null;
  root: string | null;
  loading: "auto" | "lazy" | "eager" | null;
  backend: "auto" | "webgpu" | "gl" | null;
  maxTextureSize: Value;
  controls: boolean | "shop";

  variant: Value;
  variantName: string | null;
  animation: Value;
  animationName: string | null;
  autoplay: boolean;
  time: Value;
  scene: Value;

  cameraOrbit: string | null;
  cameraTarget: string | null;
  minCameraOrbit: string | null;
  maxCameraOrbit: string | null;
  fieldOfView: string | null;
  interpolationDecay: Value;
  autoRotate: boolean;
  autoRotateDelay: Value;
  rotationPerSecond: string | null;
  touchAction: "pan-y" | "pan-x" | "none" | null;
  disableOrbit: boolean;
  disablePan: boolean;
  disableZoom: boolean;
  walk: boolean;
  camera: Value;
  eye: string | null;
  target: string | null;
  up: string | null;
  azimuth: Value;
  elevation: Value;
  fov: Value;
  ortho: Value;
  near: Value;
  far: Value;

  env: string | null;
  environmentImage: string | null;
  envIntensity: Value;
  envRotation: Value;
  lights: "on" | "off" | null;
  shadows: "on" | "off" | null;
  ao: "on" | "off" | null;
  ground: boolean;

  renderer: "forward" | "deferred" | "trace" | null;
  samples: Value;
  background: string | null;
  glass: "transparent" | "env" | null;
  toneMap: "none" | "reinhard" | "neutral" | "aces" | "agx" | null;
  toneMapping: "auto" | "none" | "reinhard" | "neutral" | "aces" | "agx" | null;
  exposure: Value;
  bloom: Value;
  doubleSided: boolean;
  material: "own" | "clay" | null;
  pointSize: Value;
  seed: Value;
  bounces: Value;
  denoise: boolean;
  indirectLimit: Value;
  aperture: Value;
}

export interface Model {
  name: string;
  triangles: number;
  materials: number;
  materialNames: string[];
  animations: string[];
  variants: string[];
  cameras: string[];
  scenes: string[];
  warnings: string[];
}

export interface Status {
  playing: boolean;
  time: number;
  duration: number;
  /** The one in use, given or automatic. */
  exposure: number;
  /** For each pixel of the picture on show; 0 while the model has none. */
  samples: number;
  /** The picture is as good as it will get. */
  isDone: boolean;
  renderer: string;
}

/** Its text suits `camera-target`, `data-position` and `data-normal`. */
export interface Vector3D {
  x: number;
  y: number;
  z: number;
  toString(): string;
}

/** In radians and metres. Its text suits `camera-orbit`. */
export interface SphericalPosition {
  theta: number;
  phi: number;
  radius: number;
  toString(): string;
}

/** As in glTF. Colours are linear. */
export interface MaterialFactors {
  baseColorFactor: number[];
  metallicFactor: number;
  roughnessFactor: number;
  emissiveFactor: number[];
  emissiveStrength: number;
  normalScale: number;
  alphaMode: "OPAQUE" | "MASK" | "BLEND";
  alphaCutoff: number;
  clearcoatFactor: number;
  clearcoatRoughnessFactor: number;
  sheenColorFactor: number[];
  sheenRoughnessFactor: number;
  transmissionFactor: number;
  ior: number;
  specularFactor: number;
  iridescenceFactor: number;
}

export type TextureName = `${"baseColor" | "metallicRoughness" | "normal" | "occlusion" | "emissive"}Texture`;
export type Material = MaterialFactors & { index: number; name: string; textures: TextureName[] };
export type MaterialChanges = Partial<MaterialFactors & Record<TextureName, string | URL | Blob | null>>;

export interface DioramaViewerEvents {
  load: Event;
  error: ErrorEvent & { detail: { cause: string } };
  progress: ProgressEvent & { detail: { totalProgress: number } };
  "camera-change": CustomEvent<{ source: "user-interaction" | "automatic" | "none" }>;
  play: Event;
  pause: Event;
  frame: Event;
}

export interface DioramaViewer extends HTMLElement, DioramaViewerAttributes {
  readonly model: Model | undefined;
  readonly status: Status | undefined;
  readonly graphics: { backend: "webgpu" | "gl"; hasCompute: boolean } | undefined;
  readonly panorama: { name: string; isChosen: boolean } | undefined;
  readonly loaded: boolean;
  readonly errors: Record<string, string>;
  readonly availableVariants: string[];
  readonly availableAnimations: string[];
  readonly paused: boolean;
  readonly duration: number;
  currentTime: number;

  open(files: Iterable<File> | Map<string, Blob>): Promise<void>;
  cancel(): void;
  retry(): void;
  toBlob(): Promise<Blob>;
  play(time?: number): void;
  pause(time?: number): void;
  focus(options?: FocusOptions): void;
  frame(): void;
  jumpCameraToGoal(): void;
  getCameraOrbit(): SphericalPosition;
  getCameraTarget(): Vector3D;
  getFieldOfView(): number;
  positionAndNormalFromPoint(clientX: number, clientY: number): { position: Vector3D; normal: Vector3D } | null;
  materialFromPoint(clientX: number, clientY: number): Material | null;
  getMaterial(which: string | number): Material | null;
  setMaterial(which: string | number, changes: MaterialChanges | null): Promise<void>;
  /** Each number is an index, or -1. */
  getNodes(): { name: string; parent: number; mesh: number; camera: number; light: number }[] | null;

  addEventListener<Type extends keyof DioramaViewerEvents>(
    type: Type,
    listener: (this: DioramaViewer, event: DioramaViewerEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (this: DioramaViewer, event: HTMLElementEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

export declare const DioramaViewer: {
  new (): DioramaViewer;
  readonly prototype: DioramaViewer;
  readonly observedAttributes: string[];
};

declare global {
  interface HTMLElementTagNameMap {
    "diorama-viewer": DioramaViewer;
  }
}
