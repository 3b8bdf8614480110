// Which binary the installed SDK runs, and what the command passes on to it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, resolve } from "node:path";

import { Client } from "acme-sdk";
import { binaryPath } from "acme-sdk/binary";

const COMMAND = "node_modules/.bin/acme";
const node = (...args) => spawnSync(process.execPath, args, { encoding: "utf8" });
const order = async (options) => (await new Client(options).orders.get({ id: "ord_1" })).data.id;

// Nothing is declared that npm would take for an install script.
assert.deepEqual(Object.keys(JSON.parse(readFileSync("node_modules/acme-sdk/package.json")).scripts), ["build", "prepack"]);

// A signal reaches the binary, which gives its account and its exit code.
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const env = { ...process.env, ACME_BASE_URL: `http://127.0.0.1:${server.address().port}` };
for (const [signal, code] of [["SIGINT", 130], ["SIGTERM", 143]]) {
  const child = spawn(process.execPath, [COMMAND, "orders", "refund", "ord_1", "--cents=1", "--idempotency-key=k", "--yes"], { env });
  await once(server, "request");
  child.kill(signal);
  assert.deepEqual(await once(child, "exit"), [code, null]);
}
server.close();

const substituted = spawnSync("bash", ["-c", `"$0" ${COMMAND} orders get --input-file <(echo '{"id": "ord_1"}')`, process.execPath]);
assert.equal(JSON.parse(substituted.stdout).data.id, "ord_1");

chmodSync(binaryPath(), 0o644);
assert.equal(node(COMMAND, "--version").status, 0);

const folder = dirname(dirname(binaryPath()));
renameSync(folder, "omitted");
const refused = node(COMMAND, "--version");
assert.equal(refused.status, 3);
assert.match(JSON.parse(refused.stderr).error.message, /^acme-sdk-\S+, which holds the binary, is not installed/);
const call = `import { Client } from "acme-sdk"; await new Client().orders.total().catch((it) => console.log(it.hint))`;
assert.match(node("--input-type=module", "-e", call).stdout, /with its optional dependencies/);
renameSync("omitted", folder);

mkdirSync("decoy", { recursive: true });
writeFileSync("decoy/acme", "#!/bin/sh\nexit 1\n", { mode: 0o700 });
process.env.PATH = resolve("decoy");
assert.equal(await order(), "ord_1");
await assert.rejects(order({ bin: "decoy/acme" }));
process.env.ACME_BIN = "decoy/acme";
await assert.rejects(order());
assert.equal(await order({ bin: "./stripped" }), "ord_1");
