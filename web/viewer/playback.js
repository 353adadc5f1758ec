// Whether the animation plays, and where it is. The attributes decide, until play() or pause() says otherwise.

/** @typedef {import("./attributes.js").Settings} Settings */

export class Playback {
  time = 0;
  /** The view has yet to be told. */
  isChanged = true;
  /** @type {Partial<Settings>} */ #settings = {};
  /** What play() or pause() has asked for. @type {boolean | undefined} */ #wish;
  /** One of them has asked for an animation, though none may be named. */ #isStarted = false;
  /** Their last call since a model was asked for, which is meant for that one. @type {[boolean, number?] | undefined} */
  #forNextModel;

  get isPlaying() {
    const { time, autoplay, animation } = this.#settings;
    return this.#wish ?? (time === undefined && Boolean(autoplay || animation));
  }

  /** Whether the model leaves its rest pose. */
  get moves() {
    return this.#isStarted || Boolean(this.#settings.autoplay) || this.#settings.time !== undefined;
  }

  /** The one moment that the camera should frame; nothing for the whole animation. */
  get framedTime() {
    return this.#isStarted ? undefined : this.#settings.time;
  }

  /** @param {Settings} settings @param {boolean} seeks The `time` attribute has been set, if only to what it was. */
  take(settings, seeks) {
    const last = this.#settings;
    this.#settings = settings;
    const restarts = seeks || settings.time !== last.time || settings.animation !== last.animation;
    const overrules = seeks || settings.time !== last.time || settings.autoplay !== last.autoplay;
    if (restarts) this.time = settings.time ?? 0;
    if (overrules) this.#wish = this.#forNextModel = undefined;
    if (overrules || restarts)
      [this.#isStarted, this.isChanged] = [this.#isStarted && !overrules && Boolean(settings.animation), true];
  }

  /** @param {boolean} plays @param {number} [time] */
  set(plays, time) {
    if (time !== undefined && !(time >= 0 && time <= 1e9))
      throw new RangeError(`A time must be 0 or more, not ${time}.`);
    this.#forNextModel = [plays, time];
    this.#isStarted ||= plays || time !== undefined;
    [this.#wish, this.time, this.isChanged] = [plays, time ?? this.time, true];
  }

  expectModel() {
    this.#forNextModel = undefined;
  }

  beginModel() {
    [this.#wish, this.#isStarted, this.time] = [undefined, false, this.#settings.time ?? 0];
    if (this.#forNextModel) this.set(...this.#forNextModel);
  }
}
