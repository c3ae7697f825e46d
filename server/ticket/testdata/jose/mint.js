// Mints a ticket as a backend in JavaScript would, and prints it with its public key.
import { SignJWT, exportSPKI, generateKeyPair } from "jose";

const { publicKey, privateKey } = await generateKeyPair("EdDSA");
const token = await new SignJWT({ fray: 1, name: "Zoë", match: "m7", data: { rank: 12 } })
  .setProtectedHeader({ alg: "EdDSA" })
  .setSubject("user-41")
  .setAudience("eu-1")
  .setExpirationTime("1m")
  .setJti(crypto.randomUUID())
  .sign(privateKey);
console.log(JSON.stringify({ key: await exportSPKI(publicKey), token }));
