// Keeps a picture in line with what is wanted. Each tick looks only at how things are now, so the order of changes does
// not matter, and a view that has been lost or given up is simply made again.
import { nameOf } from "../sources.js";
import { Camera } from "./camera.js";
import { EngineEnded } from "./engine.js";
import { NoGraphics, sharedEngine } from "./engines.js";
import { explainFailure, explainWarnings, NotAModel } from "./explain.js";
import { Materials } from "./materials.js";
import { Playback } from "./playback.js";
import { shotOf, showLeniently } from "./shot.js";
import { Slot } from "./slot.js";
import { firstPicture, View } from "./view.js";

/** @typedef {import("./attributes.js").Settings} Settings */
/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {import("./explain.js").Problem} Problem */

/**
 * @typedef {object} Host
 * @property {HTMLElement} surface Holds the canvas.
 * @property {() => Settings} settings
 * @property {(isProgress?: boolean) => void} onChange
 * @property {(source: import("../sources.js").Source) => void} onModel Before a new one is shown.
 * @property {(type: string, detail?: object) => void} emit
 */

const RARE_EXTENSIONS = /lights_punctual|basisu|draco|meshopt|animation_pointer/;
const SIZE_WHEN_HIDDEN = [300, 150];

/** The height that a bar of controls takes, as controls.css has it. @param {number} height */
const barHeight = (height) => (height < 400 ? 48 : 66);

export class Presenter {
  camera = new Camera();
  playback = new Playback();
  materials = new Materials();
  /** @type {Engine | undefined} */ engine;
  /** @type {(View["lists"] & {name: string, triangles: number, materials: number}) | undefined} */ facts;
  /** @type {ReturnType<View["update"]>["status"] | undefined} */ status;
  /** The model has had its first picture. */ isLoaded = false;
  /** The last one was drawn before the rest of the code had come. */ isDraft = true;
  /** For a picture that is to be saved. */ holdsStill = false;
  /** @type {import("./view.js").Fields} */ shot = {};
  /** @type {View | undefined} */ #adopted;
  /** Tells a new model from one that has been loaded again. @type {unknown} */ #identity;
  /** What the view was last told, and what the camera's home was found for. */ #keys = {
    shot: "",
    size: "",
    home: "",
  };
  /** @type {Record<string, import("./view.js").Fields>} */ #fields = {};
  /** @type {Map<string, string>} */ #refusals = new Map();
  /** @type {Problem | undefined} */ #drawingProblem;
  /** The camera has been put somewhere since the last frame. */ #wasPlaced = false;
  /** What the view was last told. */ #plays = false;
  #host;

  /** @type {Slot<View>} */
  model = new Slot({
    engine: () => this.start(),
    make: (engine, prepared, source) => this.#makeView(engine, prepared, source),
    onChange: (isProgress) => this.#host.onChange(isProgress),
  });

  /** @type {Slot<ReturnType<Engine["loadImage"]>>} */
  light = new Slot({
    engine: () => this.start(),
    make: (engine, prepared, source) => engine.complete().then(() => engine.loadImage(prepared, source)),
    onChange: (isProgress) => this.#host.onChange(isProgress),
  });

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** The view that is on show, if it can still be used. */
  get view() {
    const view = this.#adopted;
    return view && !view.isDestroyed && !view.engine.ending && this.#keys.shot ? view : undefined;
  }

  get isBusy() {
    return this.model.isBusy || this.light.isBusy || this.materials.isBusy;
  }

  /** All that is wrong now, by its cause. */
  get problems() {
    /** @type {[string, Problem | undefined | false][]} */
    const all = [
      ["src", this.model.failure && explainFailure(this.model.failure, "model")],
      [
        "env",
        this.light.failure &&
          !(this.light.failure.error instanceof NoGraphics) &&
          explainFailure(this.light.failure, "panorama"),
      ],
      ["drawing", this.#drawingProblem],
      ["warnings", this.model.held && explainWarnings(this.model.held.value.lists.warnings, this.model.held.lacked)],
    ];
    for (const [name, message] of [...this.#host.settings().problems, ...this.#refusals]) all.push([name, { message }]);
    return new Map(/** @type {[string, Problem][]} */ (all.filter(([, problem]) => problem)));
  }

  async start() {
    const engine = await sharedEngine(this.#host.settings().backend ?? "auto");
    const isNew = engine !== this.engine;
    this.engine = engine;
    try {
      if (isNew && !this.light.wanted && this.#host.settings().env !== "none") engine.call("prepare");
    } catch {
      // The first picture would fail in the same way, and that is reported.
    }
    return engine;
  }

  /** Gives up the model and the canvas. The next tick gets them back, with the camera, the time and the materials. */
  release() {
    this.model.release();
    this.light.release();
    this.#showOnly(undefined);
    this.#adopted = this.status = this.engine = undefined;
  }

  /** Lets drawing be tried again. */
  retry() {
    this.#drawingProblem = undefined;
    this.#keys.shot = "";
  }

  /** @param {HTMLCanvasElement | undefined} canvas */
  #showOnly(canvas) {
    for (const other of this.#host.surface.querySelectorAll("canvas")) {
      if (other !== canvas) Object.assign(other, { width: 0, height: 0 }).remove();
    }
  }

  // ---- A new view ----

  /** @param {Engine} engine @param {import("../files.js").Prepared} prepared @param {import("../sources.js").Source} source */
  async #makeView(engine, prepared, source) {
    if (prepared.kind === "picture") throw new NotAModel(`${nameOf(source.path)} is a picture.`);
    const settings = this.#host.settings();
    // Running into missing code would come to the same, but later.
    const isRare = prepared.kind !== "glTF" || prepared.extensions.some((name) => RARE_EXTENSIONS.test(name));
    if (isRare || settings.walk || settings.pictureFields.renderer?.method) await engine.complete();
    const view = new View(engine, await engine.loadModel(prepared, source, settings["max-texture-size"] ?? 16384));
    try {
      view.show({ width: 1, height: 1 }, 0n); // a model that cannot be shown must not replace the last
      return view;
    } catch (error) {
      view.destroy();
      throw error;
    }
  }

  /** @param {View} view @param {import("../sources.js").Source} source */
  #adopt(view, source) {
    const isSameModel = source.read === this.#identity;
    [this.#adopted, this.#identity, this.status] = [view, source.read, undefined];
    this.#keys = { shot: "", size: "", home: "" };
    this.#drawingProblem = undefined;
    this.#host.surface.append(view.canvas);
    if (!isSameModel) {
      const { lists, subject } = view;
      this.facts = {
        ...lists,
        name: nameOf(source.path),
        triangles: subject.triangles,
        materials: lists.materialNames.length,
      };
      this.isLoaded = false;
      this.#fields = {};
      this.#host.onModel(source);
      this.playback.beginModel();
      this.camera.sendHome(true);
    }
    this.playback.isChanged = true;
    this.materials.restore(view, isSameModel).then(
      () => this.#host.onChange(),
      (error) => this.#failToDraw(error),
    );
  }

  /** There is no model any more. */
  clear() {
    this.#showOnly(undefined);
    this.#adopted = this.#identity = this.facts = this.status = this.#drawingProblem = undefined;
    this.#refusals = new Map();
    this.isLoaded = false;
    this.camera.sendHome(true);
  }

  // ---- The shot ----

  /** In the screen's pixels. @param {View} view */
  #sizeFor(view) {
    const { clientWidth, clientHeight } = this.#host.surface;
    if (!clientWidth || !clientHeight) return this.#keys.size ? view.size : SIZE_WHEN_HIDDEN;
    const scale = Math.min(devicePixelRatio, view.engine.maxTextureSize / Math.max(clientWidth, clientHeight));
    return [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * scale), 1));
  }

  /** @param {View} view @param {Settings} settings */
  #show(view, settings) {
    const { fields, problems } = shotOf(settings, view.lists, this.playback.moves);
    // The attributes may already name parts of the next model.
    for (const name of this.model.isBusy ? [...problems.keys()] : []) {
      fields[name] = this.#fields[name] ?? fields[name];
      problems.delete(name);
    }
    const [width, height] = this.#sizeFor(view);
    const panorama = this.light.held?.value.id ?? 0n;
    const more = {
      ...{ width, height },
      ...(!view.engine.isComplete && firstPicture),
      ...(!panorama && settings.env === "none" && { environment_intensity: 0 }),
    };
    const key = JSON.stringify([fields, more, `${panorama}`, ...problems]);
    if (key === this.#keys.shot) return;
    const shown = showLeniently(view, fields, more, panorama);
    [this.#keys.shot, this.#fields, this.shot] = [key, fields, shown.shot];
    this.#refusals = new Map([...problems, ...shown.problems]);
    this.#drawingProblem = undefined;
    if (this.facts) this.facts.triangles = view.subject.triangles;
    this.#host.onChange();
  }

  /** Finds the camera's home again if anything that it depends on has changed. @param {View} view @param {Settings} settings */
  #placeCamera(view, settings) {
    const { playback, shot } = this;
    const height = this.#host.surface.clientHeight;
    const room = settings.controls && height ? Math.max(1 - (2 * barHeight(height)) / height, 0.4) : 1;
    const size = `${view.size} ${room}`;
    const home = JSON.stringify([
      [settings.cameraFields, shot.camera, shot.animation, shot.variant, shot.ground, playback.framedTime],
      [settings["camera-orbit"], settings["camera-target"], settings["auto-rotate"], settings.walk],
      [settings["min-camera-orbit"], settings["max-camera-orbit"]],
    ]);
    const keys = this.#keys;
    if (size === keys.size && home === keys.home) return false;
    view.call("play", playback.framedTime === undefined, playback.framedTime ?? 0); // a playing model is framed in all its poses
    playback.isChanged = true;
    this.camera.place(view, settings, shot, room, size === keys.size);
    this.camera.step(view, undefined, 0, false);
    Object.assign(keys, { size, home });
    return true;
  }

  /** The attributes that place the camera have been set. @param {boolean} atOnce */
  sendCameraHome(atOnce) {
    this.camera.sendHome(atOnce);
    this.#keys.home = "";
  }

  /** @param {View} view */
  jumpCamera(view) {
    this.camera.jump();
    this.#wasPlaced = Boolean(this.camera.step(view, undefined, 0, false)) || this.#wasPlaced;
  }

  // ---- Frames ----

  /** @param {unknown} error */
  #failToDraw(error) {
    const detail = error instanceof Error ? error.message : String(error);
    this.#drawingProblem = { message: "The 3D model could not be drawn.", detail, isForVisitors: true, mayPass: true };
    this.#host.onChange();
  }

  /** Tells the view of every change, and draws nothing. */
  sync() {
    const view = this.#adopted;
    if (!view || view.isDestroyed || this.light.held?.value.engine.ending) return;
    const settings = this.#host.settings();
    this.#show(view, settings);
    if (this.#placeCamera(view, settings)) this.#wasPlaced = true;
    const plays = this.playback.isPlaying && !this.holdsStill;
    if (this.playback.isChanged || plays !== this.#plays) view.call("play", plays, this.playback.time);
    [this.playback.isChanged, this.#plays] = [false, plays];
  }

  /**
   * @param {import("./gestures.js").Input | undefined} input @param {number} seconds
   * @returns {{hasDrawn?: boolean, goesOn: boolean}}
   */
  tick(input, seconds) {
    try {
      this.light.sync();
      this.model.sync();
      const { held } = this.model;
      if (!held && !this.model.isBusy && this.facts) (this.clear(), this.#host.onChange());
      if (held && held.value !== this.#adopted) this.#adopt(held.value, held.source);
      if (!held || (!this.status && (this.light.isBusy || this.materials.isBusy))) return { goesOn: false };
      this.sync();
      return this.#drawingProblem ? { goesOn: false } : this.#draw(held.value, input, seconds);
    } catch (error) {
      if (!(error instanceof EngineEnded)) this.#failToDraw(error);
      if (this.engine?.ending === "crashed" && !(error instanceof EngineEnded)) this.model.blame(error);
      return { goesOn: error instanceof EngineEnded };
    }
  }

  /** @param {View} view @param {import("./gestures.js").Input | undefined} input @param {number} seconds */
  #draw(view, input, seconds) {
    const { camera, holdsStill } = this;
    if (holdsStill) camera.jump();
    const cause = camera.step(view, input, seconds, this.isLoaded && !holdsStill) ?? (this.#wasPlaced && "none");
    this.#wasPlaced = false;
    const hadPicture = Boolean(this.status?.samples);
    const { hasDrawn, status } = view.update();
    this.status = status;
    this.isDraft = !view.engine.isComplete;
    this.playback.time = status.time;
    if (status.samples && !hadPicture) this.#reveal(view);
    if (cause) this.#host.emit("camera-change", { source: cause });
    return { hasDrawn, goesOn: Boolean(!status.isDone || input || camera.isEasing || camera.rotates) };
  }

  /** The view has its first picture. @param {View} view */
  #reveal(view) {
    const isFirst = !this.isLoaded;
    this.isLoaded = true;
    this.#showOnly(view.canvas);
    this.model.settle();
    this.light.settle();
    this.#host.onChange();
    if (isFirst) this.#host.emit("load");
    view.engine.complete().then(
      () => this.#host.onChange(),
      () => {}, // the picture stays a draft
    );
  }
}
