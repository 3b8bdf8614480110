// The soak's calls through the TypeScript SDK. See judge.py.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

import { Client } from "./typescript/dist/index.js";

const [calls, seed] = process.argv.slice(2);
const bin = process.env.ACME_BIN;

async function call(number) {
  const dice = createHash("sha256").update(`${seed}:${number}`).digest();
  const kind = dice[0] < 128 ? "write" : "read";
  const patience = dice[1] % 20;
  const options = {};
  if (dice[2] < 13) options.timeoutMs = patience;
  if (dice[3] < 13) options.signal = AbortSignal.timeout(patience);

  const id = String(number);
  const tenant = new Client({ bin, token: `tenant-${number}` });
  let outcome = "done";
  try {
    const result = kind === "write" ? tenant.orders.update({ id, note: "soak" }, options) : tenant.orders.get({ id }, options);
    assert.equal((await result).data.id, id);
  } catch (error) {
    if (error.name !== "TimeoutError" && !["timeout", "interrupted", "unknown_result"].includes(error.subtype)) throw error;
    outcome = error.retryable ? "not-done" : "unknown";
  }
  console.log(number, kind, outcome);
  return tenant;
}

let next = 0;
async function worker() {
  // Closing the last client would end the child, so each stays open until the next has called.
  let previous;
  for (let number = next++; number < Number(calls); number = next++) {
    const tenant = await call(number);
    await previous?.close();
    previous = tenant;
    if (number % 500 === 0) globalThis.gc();
  }
  await previous?.close();
}

await Promise.all(Array.from({ length: 8 }, worker));
