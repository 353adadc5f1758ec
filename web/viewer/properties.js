// Gives each attribute its property: `camera-orbit` is `cameraOrbit`.
import { attributeNames, isOn, switches } from "./attributes.js";

/** @param {string} name */
const propertyOf = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** @param {object} prototype The element's. */
export function reflectAttributes(prototype) {
  for (const name of attributeNames) {
    const isSwitch = /** @type {readonly string[]} */ (switches).includes(name);
    const method = Reflect.get(prototype, name); // `frame` and `focus` are methods as well, and stay so when read
    Object.defineProperty(prototype, propertyOf(name), {
      configurable: true,
      /** @this {Element} */
      get() {
        if (name === "controls" && this.getAttribute(name) === "shop") return "shop";
        return method ?? (isSwitch ? isOn(this, name) : this.getAttribute(name));
      },
      /** @this {Element} @param {unknown} value */
      set(value) {
        if (value === undefined || value === null || value === false) this.removeAttribute(name);
        else this.setAttribute(name, value === true ? "" : String(value));
      },
    });
  }
}

/** A property that was set before the element was defined hides the real one. @param {any} element */
export function takeEarlyProperties(element) {
  for (const name of attributeNames.map(propertyOf).filter((each) => Object.hasOwn(element, each))) {
    const value = element[name];
    delete element[name];
    element[name] = value;
  }
}
