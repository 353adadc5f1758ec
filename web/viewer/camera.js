// Where the camera is and where it is going: from the attributes, the visitor's hand and the clock.
//
// The attributes give a home. The camera eases towards a goal, which is that home until someone moves it.
import { orbitKeys } from "./view.js";

/** @typedef {import("./attributes.js").Settings} Settings */
/** @typedef {import("./attributes.js").Spherical} Spherical */
/** @typedef {import("./view.js").Orbit} Orbit */
/** @typedef {import("./view.js").View} View */
/** @typedef {"user-interaction" | "automatic" | "none"} Cause */

const { PI, abs, max, min } = Math;
const STEEPEST = PI / 2 - 0.001;
const WALKING_SPEED = 1.5; // in heights of the eye each second
const FILL = 0.9; // of the picture, by a subject that the studio has framed

const prefersStillness = () => matchMedia("(prefers-reduced-motion)").matches;

/** The same direction as `angle`, in the turn that is nearest to `near`. @param {number} angle @param {number} near */
const unwrap = (angle, near) => angle + 2 * PI * Math.round((near - angle) / (2 * PI));

/** @param {Orbit} orbit @param {number} factor */
const pulledBack = (orbit, factor) => ({ ...orbit, distance: orbit.distance * factor });

export class Camera {
  /** @type {Orbit | undefined} */ now;
  /** @type {Orbit | undefined} */ #goal;
  /** @type {Orbit | undefined} */ #home;
  /** Where the library puts the camera. While that is the goal, it follows a model's own. @type {Orbit | undefined} */
  #placed;
  /** What the view has been told. @type {Orbit | undefined} */ #applied;
  /** @type {Partial<Settings>} */ #settings = {};
  /** @type {Cause} */ #cause = "none";
  /** The distance of 100%, from which the subject fits at any angle. */ #fitting = 1;
  #isMoved = false;
  #touchedAt = -Infinity;

  get isEasing() {
    return this.now !== this.#goal;
  }

  get rotates() {
    return Boolean(this.#settings["auto-rotate"]) && !this.#settings.walk && !prefersStillness();
  }

  /** The next `place` goes home, whatever the visitor has done. @param {boolean} atOnce */
  sendHome(atOnce) {
    this.#isMoved = false;
    if (atOnce) this.now = undefined;
  }

  /** Where it is. The view knows better while it follows one of the model's cameras. @param {View} view */
  orbitIn(view) {
    return this.now === this.#placed && this.#applied === this.#placed ? view.orbit : this.now;
  }

  jump() {
    this.now = this.#goal;
  }

  /**
   * Finds the home anew. A camera that has been moved stays, but keeps its distance in proportion.
   * @param {View} view @param {Settings} settings @param {import("./view.js").Fields} shot
   * @param {number} room The fraction of the picture's height that no control covers. @param {boolean} eases
   */
  place(view, settings, shot, room, eases) {
    const isGiven = "eye" in shot || Number(shot.camera) >= 0;
    const [lastHome, lastGoal] = [this.#home, this.#goal];
    this.#settings = settings;
    view.call("reset_camera");
    if (settings.walk && !isGiven) view.call("enter");
    const placed = (this.#applied = view.orbit);
    this.#placed = settings.walk && !isGiven ? undefined : placed;
    const home = (this.#home = settings.walk ? placed : this.#findHome(view, placed, isGiven, room));
    const hasTurned = this.#isMoved || (this.#cause === "automatic" && this.rotates);
    if (this.now && lastHome && lastGoal && hasTurned) {
      const factor = isGiven || settings.walk ? 1 : home.distance / lastHome.distance;
      this.#goal = this.#limit(pulledBack(lastGoal, factor));
      this.now = eases ? this.now : this.#goal;
    } else {
      this.#goal = home;
      this.#cause = "none";
      this.now = this.now && eases ? { ...this.now, azimuth: unwrap(this.now.azimuth, home.azimuth) } : home;
    }
  }

  /** @param {View} view @param {Orbit} placed @param {boolean} isGiven @param {number} room */
  #findHome(view, placed, isGiven, room) {
    const { "camera-orbit": orbit, "camera-target": target } = this.#settings;
    const { radius, center } = view.subject;
    const slope = Math.tan((placed.fov * PI) / 360) * min(view.size[0] / view.size[1], room);
    this.#fitting = radius / Math.sin(Math.atan(slope));
    let home = placed;
    if (!isGiven && room < FILL) home = pulledBack(placed, FILL / room);
    if (!isGiven && (orbit || target || this.#settings["auto-rotate"])) {
      const pivot = this.#settings.cameraFields?.target ? {} : center;
      home = { ...placed, ...pivot, distance: this.#fitting };
    }
    if (orbit) home = { ...home, ...this.#resolve(orbit, home) };
    if (target) home = { ...home, x: target[0] ?? home.x, y: target[1] ?? home.y, z: target[2] ?? home.z };
    return this.#limit(home);
  }

  /** @param {Spherical} given @param {{azimuth: number, elevation: number, distance: number}} otherwise */
  #resolve({ azimuth, fromTop, radius, isRelative }, otherwise) {
    return {
      azimuth: azimuth ?? otherwise.azimuth,
      elevation: fromTop === undefined ? otherwise.elevation : max(min(PI / 2 - fromTop, STEEPEST), -STEEPEST),
      distance: radius === undefined ? otherwise.distance : radius * (isRelative ? this.#fitting : 1),
    };
  }

  /** @param {Orbit} orbit It is returned itself if it is within the limits. */
  #limit(orbit) {
    const { "min-camera-orbit": least = {}, "max-camera-orbit": most = {}, walk } = this.#settings;
    const low = this.#resolve(least, { azimuth: -Infinity, elevation: Infinity, distance: 0 });
    const high = this.#resolve(most, { azimuth: Infinity, elevation: -Infinity, distance: Infinity });
    const azimuth = max(min(orbit.azimuth, high.azimuth), low.azimuth);
    const elevation = min(max(orbit.elevation, high.elevation), low.elevation); // the angle from the top runs the other way
    const distance = max(min(orbit.distance, high.distance), low.distance);
    const isWithin = azimuth === orbit.azimuth && elevation === orbit.elevation && distance === orbit.distance;
    const isPossible = Number.isFinite(azimuth + distance) && distance > 0;
    return walk || isWithin || !isPossible ? orbit : { ...orbit, azimuth, elevation, distance };
  }

  /** Goes home, or else frames the model if home is a place that was given. @param {View} view @param {boolean} isGiven */
  frame(view, isGiven) {
    if (!this.now || !this.#home) return;
    [this.#goal, this.#isMoved, this.#cause] = [this.#home, false, "none"];
    if (isGiven && !this.#settings.walk) this.#moveGoal(view, 0, () => view.call("frame"));
    this.now = { ...this.now, azimuth: unwrap(this.now.azimuth, this.#goal.azimuth) };
  }

  /** @param {View} view @param {number} turn About how far `move` turns it. @param {() => void} move */
  #moveGoal(view, turn, move) {
    if (!this.#goal) return;
    const isFollowing = this.#goal === this.#placed && this.#applied === this.#placed;
    if (isFollowing) this.now = this.#goal = view.orbit;
    view.orbit = this.#goal;
    move();
    const moved = view.orbit;
    this.#goal = this.#limit({ ...moved, azimuth: unwrap(moved.azimuth, this.#goal.azimuth + turn) });
    [this.#applied, this.#isMoved] = [undefined, true];
  }

  /** @param {View} view @param {import("./gestures.js").Input} input @param {number} seconds */
  #steer(view, { turn, slide, zoom, step }, seconds) {
    const height = view.size[1];
    const [dx, dy, sx, sy] = [...turn, ...slide].map((fraction) => fraction * height);
    const [right, up, ahead] = step.map((way) => way * WALKING_SPEED * seconds);
    const walk = () => view.call("walk", dx / 2, dy / 2, right - 2 * slide[0], up, ahead + zoom / 2 + 2 * slide[1]);
    this.#moveGoal(view, -PI * turn[0], this.#settings.walk ? walk : () => view.call("steer", dx, dy, sx, sy, zoom));
    if (this.#settings.walk) this.jump();
    [this.#cause, this.#touchedAt] = ["user-interaction", performance.now()];
  }

  /** @param {number} seconds */
  #rotate(seconds) {
    const { "auto-rotate-delay": delay = 3000, "rotation-per-second": speed = PI / 6 } = this.#settings;
    if (!this.#goal || performance.now() - this.#touchedAt < delay) return;
    const wasEasing = this.isEasing;
    this.#goal = this.#limit({ ...this.#goal, azimuth: this.#goal.azimuth - speed * seconds });
    this.#cause = "automatic";
    if (!wasEasing) this.jump();
  }

  /** Exponential smoothing, which does not depend on the frame rate. @param {Orbit} now @param {Orbit} goal @param {number} seconds */
  #ease(now, goal, seconds) {
    const decay = prefersStillness() ? 0 : (this.#settings["interpolation-decay"] ?? 50);
    const left = decay ? Math.exp((-1000 * seconds) / decay) : 0;
    const next = { ...goal };
    for (const key of orbitKeys) next[key] += (now[key] - goal[key]) * left;
    const scaleOf = (/** @type {string} */ key) => (["azimuth", "elevation", "fov"].includes(key) ? 1 : goal.distance);
    return orbitKeys.every((key) => abs(next[key] - goal[key]) < 1e-3 * scaleOf(key)) ? goal : next;
  }

  /**
   * Moves the view's camera, and says why if it has.
   * @param {View} view @param {import("./gestures.js").Input | undefined} input @param {number} seconds
   * @param {boolean} mayRotate
   */
  step(view, input, seconds, mayRotate) {
    const before = this.now;
    if (input) this.#steer(view, input, seconds);
    else if (mayRotate && this.rotates) this.#rotate(seconds);
    if (!this.now || !this.#goal) return undefined;
    if (this.isEasing) this.now = this.#ease(this.now, this.#goal, seconds);
    const isNew = this.now !== this.#applied;
    if (isNew && this.now === this.#placed) view.call("reset_camera");
    else if (isNew) view.orbit = this.now;
    this.#applied = this.now;
    return isNew || this.now !== before ? this.#cause : undefined;
  }

  /** @param {Settings} settings Those that need no new home take effect at once. */
  take(settings) {
    this.#settings = settings;
  }
}
