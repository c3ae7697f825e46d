// The text around the map: figures, feeds and teams.

import { byId, clock, element, fill, millis, percent } from "./dom.js";
import { teamColor } from "./marks.js";

// name shows a player's own text, which <bdi> keeps from reordering what is around it.
export function name({ name, team }) {
  const node = element("bdi", "", name);
  node.style.color = teamColor(team);
  return node;
}

let earlier = null;

export function showFigures(frame) {
  const { stats } = frame;
  const seconds = frame.uptime - earlier?.uptime;
  const rate = (key) => `${(seconds > 0 ? (stats[key] - earlier.stats[key]) / seconds / 1000 : 0).toFixed(0)} kB/s`;
  const figures = {
    up: clock(frame.uptime),
    players: frame.players,
    NPCs: frame.npcs,
    corpses: frame.corpses,
    ...(frame.objectCount && { objects: frame.objectCount }),
    ...(frame.zoneCount && { zones: frame.zoneCount }),
    in: rate("BytesIn"),
    out: rate("BytesOut"),
    loss: percent(stats.Loss),
    "late ticks": stats.LateTicks,
  };
  const all = frame.players + frame.npcs + frame.corpses + (frame.objectCount ?? 0) + (frame.zoneCount ?? 0);
  const hidden = all - frame.characters.length - frame.objects.length - frame.zones.length;
  if (hidden > 0) figures["not shown"] = hidden;
  earlier = frame;
  fill(byId("figures"), Object.entries(figures), ([label, value]) => element("div", "", element("dt", "", label), element("dd", "", value)));

  byId("tick-figures").textContent =
    `median ${millis(stats.TickP50, 2)} · max ${millis(stats.TickMax, 1)} · budget ${millis(frame.tickInterval, 0)}`;
  const counts = byId("refusal-counts");
  const reasons = Object.entries(stats.Refusals ?? {}).sort((a, b) => b[1] - a[1]);
  counts.title = counts.textContent = reasons.map((pair) => pair.join(" ")).join(" · ");
}

export function showTeams(frame) {
  const sizes = new Map();
  for (const c of frame.characters) if (c.kind === "player") sizes.set(c.team, (sizes.get(c.team) ?? 0) + 1);
  const teams = [...sizes].sort((a, b) => a[0] - b[0]).slice(0, 8);
  fill(byId("teams"), teams, ([team, size]) => {
    const label = frame.teamNames?.[team] ?? (team ? `team ${team}` : "no team");
    return element("li", "", name({ name: `■ ${label}`, team }), element("span", "dim", `\u00a0(${size})`));
  });
}

export function showFeeds(frame) {
  feed("deaths", frame.deaths, (e) => {
    const how = [e.weapon, e.part].filter(Boolean).join(", ");
    const assists = e.assists ? ` +${e.assists} assist${e.assists > 1 ? "s" : ""}` : "";
    const what = e.killer ? [name(e.killer), " killed ", name(e.victim)] : [name(e.victim), " died"];
    return [...what, element("span", "dim", (how && ` (${how})`) + assists)];
  });
  feed("refusals", frame.refusals, (e) => [
    name(e.who), ` ${e.action}: `, element("span", "reason", e.reason), element("span", "dim", ` ${e.sentence}`),
  ]);
  feed("chat", frame.chat, (e) => [name(e.who), ": ", element("bdi", "said", e.text)]);
}

function feed(id, entries, words) {
  fill(byId(id), entries ?? [], ({ at, times, event }) =>
    element("li", "", element("time", "", clock(at)), element("span", "", ...words(event), times > 1 ? ` ×${times}` : "")),
  );
}
