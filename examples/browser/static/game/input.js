/** @file The keyboard and the mouse. */

/** By position on the keyboard, so that every layout has the same shape of keys. */
const STEPS = {
  KeyW: [0, 1], KeyA: [-1, 0], KeyS: [0, -1], KeyD: [1, 0],
  ArrowUp: [0, 1], ArrowLeft: [-1, 0], ArrowDown: [0, -1], ArrowRight: [1, 0],
};
const ACTIONS = { KeyG: "grenade", KeyE: "grab", Enter: "chat", NumpadEnter: "chat" };

export class Input {
  /** In CSS pixels. */
  pointer = { x: innerWidth / 2, y: 0 };
  firing = false;

  #held = new Set();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Record<"fire" | "grenade" | "grab" | "chat", () => void>} actions Called once for each press.
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(canvas, actions, signal) {
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal });
    const track = (event) => (this.pointer = { x: event.clientX, y: event.clientY });

    on(window, "keydown", (event) => {
      if (event.target.matches("input, button") || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code in STEPS) this.#held.add(event.code);
      else if (!(event.code in ACTIONS)) return;
      else if (!event.repeat) actions[ACTIONS[event.code]]();
      event.preventDefault();
    });
    on(window, "keyup", (event) => this.#held.delete(event.code));
    on(window, "mousemove", track);
    on(canvas, "mousedown", (event) => {
      track(event);
      if (event.button === 2) actions.grenade();
      if (event.button !== 0) return;
      this.firing = true;
      actions.fire(); // a click may be over before the next frame
    });
    on(window, "mouseup", (event) => (this.firing &&= event.button !== 0));
    on(canvas, "contextmenu", (event) => event.preventDefault());
    // A page that has lost the focus never hears that a key was let go.
    on(window, "blur", () => this.#release());
    on(document, "visibilitychange", () => this.#release());
  }

  /** Where the held keys lead: x is east and y north. */
  get direction() {
    const sum = (axis) => Math.sign([...this.#held].reduce((total, code) => total + STEPS[code][axis], 0));
    return { x: sum(0), y: sum(1) };
  }

  #release() {
    this.#held.clear();
    this.firing = false;
  }
}
