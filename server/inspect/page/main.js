// Polls the server for frames, and hands each to the parts of the page.

import { byId, element, fill } from "./dom.js";
import { plot } from "./graph.js";
import { WorldMap } from "./map.js";
import { drawLegend } from "./marks.js";
import { showFeeds, showFigures, showTeams } from "./panels.js";
import { PlayerTable } from "./players.js";

// In milliseconds.
const FRAME_INTERVAL = 100;
const TABLE_INTERVAL = 500;
const RETRY_INTERVAL = 2000;
const STALL = 3000;

let frame = { characters: [], objects: [], zones: [] };
let scope = null; // the world and interior on the map; at first, the busiest
const scopeOf = (c) => `World ${c.world ?? 0}, interior ${c.interior ?? "0 (outside)"}`;

const map = new WorldMap(byId("map"));
const table = new PlayerTable((id) => {
  map.follow(id);
  showMap();
  table.show(frame.characters, id);
});
drawLegend(byId("legend"));
byId("zoom-in").onclick = () => map.zoom(1.4);
byId("zoom-out").onclick = () => map.zoom(1 / 1.4);
byId("fit").onclick = () => map.fit();
byId("scope").onchange = (e) => {
  scope = e.target.value;
  map.fit();
  showMap();
};

function showMap() {
  const scopes = Map.groupBy(frame.characters.filter((c) => c.state !== "waiting"), scopeOf);
  const [objects, zones] = [Map.groupBy(frame.objects, scopeOf), Map.groupBy(frame.zones, scopeOf)];
  const busiest = [...scopes.keys()].sort((a, b) => scopes.get(b).length - scopes.get(a).length);
  const star = frame.characters.find((c) => c.id === map.followed);
  scope = star ? scopeOf(star) : (scope ?? busiest[0]);
  const chosen = scope ?? scopeOf({});
  map.show(...[scopes, objects, zones].map((all) => all.get(chosen) ?? []));

  const choices = [...new Set([chosen, ...busiest, ...objects.keys(), ...zones.keys()])].sort(new Intl.Collator("en", { numeric: true }).compare);
  fill(byId("scope"), choices, (label) => element("option", "", label));
  if (byId("scope").value !== chosen) byId("scope").value = chosen;
  byId("hint").textContent = star
    ? `Following ${star.name} (${star.kind}, ${star.state})`
    : "Drag to pan, scroll to zoom, click to follow";
}

function showStatus(text) {
  const status = byId("status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("live", text === "live");
}

let advanced = 0;
let tabled = -Infinity;

function show(next, now) {
  if (next.uptime === frame.uptime) {
    if (now - advanced > STALL) showStatus("the server is not ticking");
    return;
  }
  [frame, advanced] = [next, now];
  for (const list of ["characters", "objects", "zones"]) frame[list] ??= [];
  for (const c of frame.characters) c.id = `${c.slot}#${c.gen}`;
  showStatus("live");
  showMap();
  showFeeds(frame);
  plot(byId("graph"), frame);
  if (now - tabled >= TABLE_INTERVAL) {
    tabled = now;
    showFigures(frame);
    showTeams(frame);
    table.show(frame.characters, map.followed);
  }
}

async function fetchFrame() {
  try {
    const response = await fetch("frame.json", { signal: AbortSignal.timeout(5000) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function poll() {
  for (;;) {
    // A hidden page gets no animation frames, and so costs the server nothing.
    await new Promise(requestAnimationFrame);
    const asked = performance.now();
    const next = await fetchFrame();
    if (next) show(next, performance.now());
    else showStatus("no answer, trying again");
    const wait = next ? asked + FRAME_INTERVAL - performance.now() : RETRY_INTERVAL;
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

poll();
