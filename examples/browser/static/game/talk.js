/** @file The kill feed and the chat. */

import { isNobody, sameId } from "../fray/fields.js";
import { appendItem, byId, element } from "./page.js";
import { Part, WEAPONS, teamName } from "./rules.js";

const [MAX_KILLS, MAX_LINES] = [6, 7];
const MAX_REMEMBERED = 32;

export class Talk {
  #session;
  /** How the server's lines begin that the page has already shown in its own way. */
  #redundant = ["Pick a team:"];

  /**
   * @param {import("../fray/session.js").Session} session
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(session, signal) {
    this.#session = session;
    for (const id of ["feed", "chat"]) byId(id).replaceChildren();
    session.on("Death", (death) => this.#showDeath(death));
    session.on("Chat", (line) => this.#showLine(line));

    const line = byId("line");
    const close = () => {
      line.value = "";
      line.blur();
    };
    const send = (event) => {
      event.preventDefault();
      if (line.value.trim()) session.say(line.value);
      close();
    };
    byId("say").addEventListener("submit", send, { signal });
    line.addEventListener("keydown", (event) => event.key === "Escape" && close(), { signal });
    line.onblur = () => (byId("say").hidden = true);
  }

  /** Lets the player type a line. */
  open() {
    byId("say").hidden = false;
    byId("line").focus();
  }

  #showDeath({ victim, killer, weapon, part }) {
    const session = this.#session;
    const [dead, author] = [session.find(victim), session.find(killer)];
    if (!dead || (!author && !isNobody(killer))) return; // out of view: the server's line will name them
    const name = (who) => element("bdi", teamName(who), who.name);
    const means = [WEAPONS.get(weapon)?.name, part === Part.head && "head"].filter(Boolean).join(", ");
    const words = author ? [name(author), " killed ", name(dead)] : [name(dead), " died"];
    const own = [victim, killer].some((id) => sameId(id, session.self.id));
    const item = element("li", own ? "own" : "", ...words);
    this.#redundant = [...this.#redundant.slice(-MAX_REMEMBERED), item.textContent];
    item.append(" ", element("span", "", means));
    appendItem("feed", item, MAX_KILLS);
  }

  #showLine({ from, name, text }) {
    if (!isNobody(from)) {
      const speaker = element("bdi", teamName(this.#session.find(from)), name);
      appendItem("chat", element("li", "", speaker, ": ", element("bdi", "", text)), MAX_LINES);
    } else if (!this.#redundant.some((start) => text.startsWith(start))) {
      appendItem("chat", element("li", "news", text), MAX_LINES);
    }
  }
}
