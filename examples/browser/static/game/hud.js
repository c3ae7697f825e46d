/** @file The score, the standings, the player's vitals and what he is told. */

import { isNobody, sameId } from "../fray/fields.js";
import { Phase, Sort } from "../fray/view.js";
import { byId, element, setText } from "./page.js";
import { GRENADE, RIFLE, teamName } from "./rules.js";

const MAX_ROWS = 10;
const NOTICE_MS = 2500;
const CARRY_HINTS = { [Phase.grab]: "Picking up…", [Phase.carry]: "Press E to put the body down", [Phase.put]: "Putting down…" };

export class Hud {
  #client;
  #notice = { text: "", until: 0 };
  #epitaph = "";
  #standings = "";

  /** @param {import("../fray/client.js").Client} client */
  constructor(client) {
    this.#client = client;
    const { session } = client;
    session.on("Refused", ({ action, reason, sentence }) => {
      // A shot or step that crossed someone's death on the wire is no news.
      if (reason !== "dead" || action === "grab") this.notify(sentence || `The ${action} was refused (${reason}).`);
    });
    session.on("CarryEnd", ({ carrier, reason }) => {
      if (sameId(carrier, session.self.id) && reason !== "put down") this.notify(`You dropped the body (${reason}).`);
    });
    session.on("Death", ({ victim, killer }) => {
      if (sameId(victim, session.self.id)) this.#epitaph = isNobody(killer) ? "" : (session.find(killer)?.name ?? "");
    });
  }

  /** @param {string} text Shown for a moment. */
  notify(text) {
    this.#notice = { text, until: performance.now() + NOTICE_MS };
  }

  draw() {
    const { self, state, server } = this.#client.session;
    const hint = self.carrying ? CARRY_HINTS[self.status.carryPhase] : "";
    const texts = {
      red: state.get("red") ?? 0,
      blue: state.get("blue") ?? 0,
      round: state.has("round") ? `Round ${state.get("round")} · first to ${state.get("goal")}` : "",
      health: Math.ceil(self.health),
      armour: Math.ceil(self.armour),
      rounds: self.inventory.get(RIFLE.id) ?? 0,
      grenades: self.inventory.get(GRENADE.id) ?? 0,
      banner: this.#banner(),
      notice: performance.now() < this.#notice.until ? this.#notice.text : (hint ?? ""),
      link: `${server.reported ? "Reported" : "Resolved"} damage · ${Math.round(this.#client.roundTrip)} ms`,
    };
    for (const [id, text] of Object.entries(texts)) setText(id, text);
    byId("gauge").value = self.health;
    this.#drawStandings();
  }

  #banner() {
    const { self, state, resuming, knockOutLeft } = this.#client.session;
    if (resuming) return "Reconnecting…";
    if (state.has("winner")) return `Team ${state.get("winner")} wins the round`;
    if (!self.spawned) return "Waiting to spawn…";
    if (self.status.dead) return this.#epitaph ? `${this.#epitaph} killed you` : "You died";
    if (self.carried) return "You are being carried";
    if (!self.status.knockedOut) return "";
    return knockOutLeft === null ? "You are knocked out" : `You are knocked out for ${Math.ceil(knockOutLeft / 1000)} s`;
  }

  #drawStandings() {
    const { self, view } = this.#client.session;
    const count = (who, key) => Number(who.state.get(key) ?? 0);
    const rows = [self, ...[...view].filter((who) => who.sort === Sort.player)]
      .map((who) => ({ name: who.name, team: teamName(who), own: who === self, kills: count(who, "kills"), deaths: count(who, "deaths") }))
      .sort((a, b) => b.kills - a.kills || a.deaths - b.deaths)
      .filter((row, rank) => rank < MAX_ROWS || row.own);
    const standings = JSON.stringify(rows);
    if (standings === this.#standings) return;
    this.#standings = standings;
    byId("players").replaceChildren(
      ...rows.map(({ name, team, own, kills, deaths }) =>
        element("tr", own ? "own" : "", element("td", team, name), element("td", "", kills), element("td", "", deaths)),
      ),
    );
  }
}
