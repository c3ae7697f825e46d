/** @file The golden files that the Go tests use too, and the keys of their session. */

import { readFileSync } from "node:fs";
import { fromHex } from "../static/fray/bytes.js";

const load = (path) => JSON.parse(readFileSync(new URL(`../../../wire/${path}`, import.meta.url), "utf8"));

/** The additions that belong to this client's capabilities. */
const spoken = ["ServerHello with capabilities", "Catalog", "Weapon", "Downed", "Revive", "Death with a finisher"];

export const goldenMessages = [
  ...load("testdata/v1/messages.json"),
  ...load("testdata/v1/additions.json").filter(({ name }) => spoken.includes(name)),
];
export const goldenSession = load("link/testdata/v1/session.json");

export const toHex = (bytes) => Buffer.from(bytes).toString("hex");

/** @param {string} about How the description of a golden datagram begins. */
export const golden = (about) => fromHex(goldenSession.datagrams.find((d) => d.about.startsWith(about)).bytes);

/** The golden client's ephemeral key pair. */
export async function goldenPair() {
  // WebCrypto takes a raw X25519 secret only inside PKCS #8.
  const pkcs8 = fromHex(`302e020100300506032b656e04220420${goldenSession.clientEphemeralSecret}`);
  const secret = await crypto.subtle.importKey("pkcs8", pkcs8, "X25519", true, ["deriveBits"]);
  const { x } = await crypto.subtle.exportKey("jwk", secret);
  return { secret, publicKey: new Uint8Array(Buffer.from(x, "base64url")) };
}

/** The golden session's keys, as each end holds them. */
export async function goldenKeys() {
  const key = (digits) => crypto.subtle.importKey("raw", fromHex(digits), "AES-GCM", false, ["encrypt", "decrypt"]);
  const [up, down] = [await key(goldenSession.clientToServerKey), await key(goldenSession.serverToClientKey)];
  const token = fromHex(goldenSession.token);
  return { client: { token, up, down }, server: { token, up: down, down: up } };
}
