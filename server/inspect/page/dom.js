// Helpers for the document. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const shown = new WeakMap();

// fill shows one child for each item. It leaves the container alone while the
// items stay the same, so that text can be selected and a menu stays open.
export function fill(container, items, render) {
  const key = JSON.stringify(items);
  if (shown.get(container) === key) return;
  shown.set(container, key);
  container.replaceChildren(...items.map(render));
}

// brush clears a canvas, and returns its context scaled to CSS pixels.
export function brush(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const g = canvas.getContext("2d");
  g.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  g.clearRect(0, 0, width, height);
  g.font = "11px system-ui, sans-serif";
  return { g, width, height };
}

export const millis = (nanoseconds, digits) => `${(nanoseconds / 1e6).toFixed(digits)} ms`;
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export function clock(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((n) => String(Math.floor(n)).padStart(2, "0"));
  return h === "00" ? `${m}:${s}` : `${h}:${m}:${s}`;
}
