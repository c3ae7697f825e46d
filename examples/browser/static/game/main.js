/** @file The lobby: joins a game, and says why it ended. */

import { fromHex } from "../fray/bytes.js";
import { Code, explain } from "../fray/codes.js";
import { connect, obstacle } from "../fray/connect.js";
import { Canvas } from "./canvas.js";
import { play } from "./game.js";
import { byId, setText } from "./page.js";
import { drawArena } from "./scene.js";

/** Exported, like `client`, for the browser's console: `(await import("./game/main.js")).client.session`. */
export const canvas = new Canvas(byId("scene"));
/** @type {?import("../fray/client.js").Client} */
export let client = null;

/** The key in the tab's storage under which a reloaded page finds its player. */
const SAVED = "fray.player";

const pinDigits = () => new URLSearchParams(location.hash.slice(1)).get("key");

function drawBackdrop() {
  canvas.begin({ x: 0, y: 0 });
  drawArena(canvas, 80);
}

/** @param {"lobby" | "connecting" | "playing"} stage */
function show(stage) {
  const playing = stage === "playing";
  byId("lobby").hidden = playing;
  byId("hud").hidden = byId("leave").hidden = !playing;
  byId("play").disabled = stage !== "lobby";
  setText("play", stage === "connecting" ? "Connecting…" : "Play");
  setText("link", "");
  if (playing) document.activeElement.blur();
  else drawBackdrop();
}

async function join({ nick, team, secret }) {
  const digits = pinDigits();
  if (digits !== null && !/^[0-9a-f]{64}$/i.test(digits)) {
    setText("problem", "The key in the page's address must be 64 hexadecimal digits.");
    return;
  }
  const url = new URL("../ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");

  setText("problem", "");
  show("connecting");
  client = connect(url, { name: nick, pin: digits === null ? undefined : fromHex(digits), secret });
  let playing = false;
  client.session.on("ServerHello", () => {
    if (client.secret) sessionStorage.setItem(SAVED, JSON.stringify({ nick, team, secret: client.secret }));
    if (playing) return; // the client has resumed by itself
    playing = true;
    if (!client.session.resuming) client.session.say(`/team ${team}`.trim());
    show("playing");
    play(client, canvas);
  });

  const end = await client.ended;
  client = null;
  sessionStorage.removeItem(SAVED);
  show("lobby");
  if (end.code !== Code.quit) setText("problem", explain(end));
  byId("name").focus();
  byId("name").select();
}

byId("lobby").addEventListener("submit", (event) => {
  event.preventDefault();
  join(Object.fromEntries(new FormData(event.target)));
});
byId("leave").addEventListener("click", () => client?.quit());
// A page cannot tell a reload from its closing, so it only quits if it could not come back.
addEventListener("pagehide", () => client?.secret || client?.quit());
addEventListener("resize", drawBackdrop);

drawBackdrop();
const problem = await obstacle();
const saved = sessionStorage.getItem(SAVED);
if (problem) setText("problem", problem);
else if (saved) join(JSON.parse(saved));
else show("lobby");
