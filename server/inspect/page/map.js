// The map: one world and interior from above, north up.

import { brush } from "./dom.js";
import { drawMark, ink } from "./marks.js";
import { drawObject, drawZone } from "./things.js";

const GLIDE = 130; // milliseconds: a little over the time between frames
const LONGEST_GLIDE = 20; // metres; anything longer was a teleport
const CROWD = 120; // more on screen than this are drawn small, with no names
const HEAP = 1000; // more objects on screen than this are drawn as dots

const clamp = (n, least, most) => Math.min(Math.max(n, least), most);
const layer = (c) => (c.state === "carried" ? 2 : c.state === "dead" ? 0 : 1);

export class WorldMap {
  followed = null; // a character's id
  #canvas;
  #sprites = new Map();
  #objects = [];
  #zones = [];
  #arrived = 0;
  #view = { x: 0, y: 0, scale: 8 }; // its centre in metres, and pixels a metre
  #seen = null; // while the view is automatic, the box that it must hold
  #automatic = true;

  constructor(canvas) {
    this.#canvas = canvas;
    this.#listen();
    const paint = (now) => {
      this.#draw(now);
      requestAnimationFrame(paint);
    };
    requestAnimationFrame(paint);
  }

  // show has the characters glide from where they are drawn to where they are.
  show(characters, objects, zones) {
    [this.#objects, this.#zones] = [objects, zones];
    const before = this.#sprites;
    this.#sprites = new Map();
    for (const c of characters.toSorted((a, b) => layer(a) - layer(b))) {
      const old = before.get(c.id);
      const glides = old && old.c.life === c.life && Math.hypot(old.x - c.x, old.y - c.y) < LONGEST_GLIDE;
      const { x, y } = glides ? old : c;
      this.#sprites.set(c.id, { c, fromX: x, fromY: y, x, y });
    }
    this.#arrived = performance.now();
  }

  fit() {
    [this.#automatic, this.#seen, this.followed] = [true, null, null];
  }

  follow(id) {
    [this.#automatic, this.followed] = [false, id];
  }

  // zoom keeps still the point that is dx and dy pixels from the centre.
  zoom(factor, dx = 0, dy = 0) {
    const view = this.#view;
    const scale = clamp(view.scale * factor, 0.002, 200);
    view.x += dx / view.scale - dx / scale;
    view.y -= dy / view.scale - dy / scale;
    view.scale = scale;
    this.#automatic = false;
  }

  #pan(dx, dy) {
    this.#view.x -= dx / this.#view.scale;
    this.#view.y += dy / this.#view.scale;
    this.follow(null);
  }

  #listen() {
    const canvas = this.#canvas;
    const fromCentre = (e) => [e.offsetX - canvas.clientWidth / 2, e.offsetY - canvas.clientHeight / 2];
    let drag = null;
    canvas.onpointerdown = (e) => {
      canvas.setPointerCapture(e.pointerId);
      drag = { x: e.clientX, y: e.clientY, moved: false };
    };
    canvas.onpointermove = (e) => {
      if (!drag || (!drag.moved && Math.hypot(e.clientX - drag.x, e.clientY - drag.y) < 4)) return;
      this.#pan(e.clientX - drag.x, e.clientY - drag.y);
      drag = { x: e.clientX, y: e.clientY, moved: true };
    };
    canvas.onpointerup = (e) => drag && !drag.moved && this.#pick(...fromCentre(e));
    canvas.onlostpointercapture = () => (drag = null);
    canvas.addEventListener("wheel", (e) => {
      e.preventDefault();
      this.zoom(Math.exp(-clamp(e.deltaY * (e.deltaMode ? 30 : 1), -150, 150) / 500), ...fromCentre(e));
    }, { passive: false });
    canvas.onkeydown = (e) => {
      const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[e.key];
      const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[e.key];
      if (e.ctrlKey || e.metaKey || e.altKey || !(step || factor)) return;
      e.preventDefault();
      if (step) this.#pan(...step);
      else this.zoom(factor);
    };
  }

  // pick follows whoever is nearest to a click, or nobody.
  #pick(dx, dy) {
    const view = this.#view;
    let nearest = 20;
    this.followed = null;
    for (const [id, s] of this.#sprites) {
      const distance = Math.hypot((s.x - view.x) * view.scale - dx, (view.y - s.y) * view.scale - dy);
      if (distance < nearest) {
        nearest = distance;
        this.follow(id);
      }
    }
  }

  // frameAll fits the view to all that it has seen. The box only grows, so the map settles.
  #frameAll(width, height) {
    const points = this.#sprites.size > 0 ? [...this.#sprites.values()] : [...this.#objects, ...this.#zones];
    if (points.length === 0) return;
    const ease = this.#seen ? 0.1 : 1;
    const box = (this.#seen ??= { west: Infinity, east: -Infinity, south: Infinity, north: -Infinity });
    for (const { x, y } of points) {
      [box.west, box.east] = [Math.min(box.west, x), Math.max(box.east, x)];
      [box.south, box.north] = [Math.min(box.south, y), Math.max(box.north, y)];
    }
    const scale = 0.82 * Math.min(width / Math.max(box.east - box.west, 30), height / Math.max(box.north - box.south, 30));
    const goal = { x: (box.west + box.east) / 2, y: (box.south + box.north) / 2, scale };
    for (const key in goal) this.#view[key] += ease * (goal[key] - this.#view[key]);
  }

  #draw(now) {
    const { g, width, height } = brush(this.#canvas);
    if (!width || !height) return;
    const part = clamp((now - this.#arrived) / GLIDE, 0, 1);
    for (const s of this.#sprites.values()) {
      s.x = s.fromX + (s.c.x - s.fromX) * part;
      s.y = s.fromY + (s.c.y - s.fromY) * part;
    }
    const view = this.#view;
    const star = this.#sprites.get(this.followed);
    if (star) [view.x, view.y] = [star.x, star.y];
    else if (this.#automatic) this.#frameAll(width, height);
    const screenX = (x) => width / 2 + (x - view.x) * view.scale;
    const screenY = (y) => height / 2 - (y - view.y) * view.scale;
    drawGrid(g, view, width, height, screenX, screenY);

    const onScreen = (s) => Math.abs(s.x - view.x) * view.scale < width / 2 + 20 && Math.abs(s.y - view.y) * view.scale < height / 2 + 20;
    for (const zone of this.#zones) drawZone(g, zone, { x: screenX, y: screenY, scale: view.scale });
    const objects = this.#objects.filter(onScreen);
    for (const o of objects) drawObject(g, o, screenX(o.x), screenY(o.y), objects.length > HEAP ? 1 : 5);

    const visible = [...this.#sprites.values()].filter(onScreen);
    const roomy = visible.length <= CROWD;
    const radius = roomy ? 7 : 3.5;
    for (const s of visible) drawMark(g, s.c, screenX(s.x), screenY(s.y), radius, roomy);
    g.textAlign = "center";
    for (const s of visible) {
      const named = s === star || (roomy && s.c.kind !== "corpse" && s.c.state !== "carried");
      g.fillStyle = s.c.state === "dead" ? ink.dim : ink.text;
      if (named) g.fillText(s.c.name, screenX(s.x), screenY(s.y) + radius + 20, 160);
    }
    if (star) {
      g.strokeStyle = ink.dim;
      g.lineWidth = 1;
      g.strokeRect(width / 2 - 17, height / 2 - 17, 34, 34);
    }
  }
}

// drawGrid rules the ground at round numbers of metres.
function drawGrid(g, view, width, height, screenX, screenY) {
  const least = 80 / view.scale;
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((n) => n * decade >= least);
  const rule = (centre, pixels, draw) => {
    const half = pixels / 2 / view.scale;
    for (let n = Math.ceil((centre - half) / step); n * step < centre + half; n++) draw(n * step, `${+(n * step).toFixed(1)} m`);
  };
  g.textAlign = "left";
  const line = (box, label, x, y) => {
    g.fillStyle = ink.grid;
    g.fillRect(...box);
    g.fillStyle = "#66748a";
    g.fillText(label, x, y);
  };
  rule(view.x, width, (x, label) => line([Math.round(screenX(x)), 0, 1, height], label, screenX(x) + 4, height - 6));
  rule(view.y, height, (y, label) => line([0, Math.round(screenY(y)), width, 1], label, 6, screenY(y) - 4));
}
