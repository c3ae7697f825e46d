// The table of players.

import { byId, element, fill, millis, percent } from "./dom.js";
import { name } from "./panels.js";

const MAX_ROWS = 100;
const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (a, b) => collator.compare(a.name, b.name);

// The worst connections come first.
const orders = {
  Name: byName,
  State: (a, b) => collator.compare(a.state, b.state),
  Health: (a, b) => b.health - a.health,
  "Round trip": (a, b) => (b.rtt ?? 0) - (a.rtt ?? 0),
  Loss: (a, b) => (b.loss ?? 0) - (a.loss ?? 0),
};

export class PlayerTable {
  #players = [];
  #followed = null;
  #order = "Name";

  constructor(onPick) {
    for (const title of Object.keys(orders)) {
      const button = element("button", "", title);
      button.onclick = () => {
        this.#order = title;
        this.#render();
      };
      byId("columns").append(element("th", "", button));
    }
    byId("search").oninput = () => this.#render();
    // Not on click: the row may be replaced before the button comes up.
    byId("players").onpointerdown = (e) => onPick(e.target.closest("tr")?.dataset.id);
  }

  show(characters, followed) {
    this.#players = characters.filter((c) => c.kind === "player");
    this.#followed = followed;
    this.#render();
  }

  #render() {
    for (const th of byId("columns").children) th.ariaSort = th.textContent === this.#order ? "other" : null;
    const wanted = byId("search").value.toLowerCase();
    const found = this.#players.filter((p) => p.name.toLowerCase().includes(wanted)).sort(orders[this.#order]);
    fill(byId("players"), found.slice(0, MAX_ROWS), (p) => this.#row(p));
    byId("more").textContent = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more: search, or sort by another column.` : "";
  }

  #row(p) {
    const health = Math.ceil(p.health) + (p.armour ? `+${Math.ceil(p.armour)}` : "");
    const cells = [name(p), p.follows ? `following ${p.follows}` : p.state, health, p.away ? "away" : millis(p.rtt ?? 0, 0), percent(p.loss ?? 0)];
    const row = element("tr", p.id === this.#followed ? "followed" : "", ...cells.map((cell) => element("td", "", cell)));
    row.dataset.id = p.id;
    row.title = p.name;
    return row;
  }
}
