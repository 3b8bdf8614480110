// Runs the official conformance suite, or the official client, against a server over HTTP.
// Usage: conformance.mjs ADDRESS TOKEN (SCENARIO REVISION | client)
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createRequire } from "node:module";

const [address, token, scenario, revision] = process.argv.slice(2);
const require = createRequire(`${process.env.NODE_PATH}/`);

// The suite sends no token, so a proxy adds it.
const proxy = createServer((incoming, outgoing) => {
  const headers = [...incoming.rawHeaders, "Authorization", `Bearer ${token}`];
  const onward = request(`http://${address}${incoming.url}`, { method: incoming.method, headers }, (reply) => {
    outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.on("error", () => outgoing.destroy()).pipe(outgoing);
  });
  incoming.pipe(onward).on("error", () => outgoing.destroy());
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${proxy.address().port}/mcp`;

if (scenario === "client") {
  const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
  const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const { ElicitRequestSchema } = require("@modelcontextprotocol/sdk/types.js");
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) =>
    params.message.includes("wanted") ? { action: "accept", content: { ok: true } } : { action: "decline" },
  );
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const call = (message) => client.callTool({ name: "test_elicitation", arguments: { message, yes: true } });
  const [accepted, declined] = await Promise.all([call("wanted"), call("other")]);
  assert.equal(accepted.structuredContent.data, "wanted");
  assert.equal(declined.structuredContent.error.type, "confirmation");
  process.exit(0);
}

const suite = `${process.env.NODE_PATH}/@modelcontextprotocol/conformance/dist/index.js`;
const flags = ["--url", url, "--scenario", scenario, "--spec-version", revision];
flags.push("--expected-failures", `${import.meta.dirname}/conformance.yaml`);
const [code] = await once(spawn(process.execPath, [suite, "server", ...flags], { stdio: "inherit" }), "exit");
process.exit(code ?? 1);
