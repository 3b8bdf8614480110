// The official TypeScript client against `acme mcp serve`, over the transport that is named.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

// Only `require` looks in NODE_PATH.
const require = createRequire(import.meta.url);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const { env } = process;

async function transport() {
  if (process.argv[2] === "stdio") return new StdioClientTransport({ command: env.ACME_BIN, args: ["mcp", "serve"], env });
  const server = spawn(env.ACME_BIN, ["mcp", "serve", "--http", "0"]);
  process.on("exit", () => server.kill());
  const [line] = await once(createInterface(server.stderr), "line");
  const headers = { Authorization: `Bearer ${env.ACME_MCP_TOKEN}` };
  return new StreamableHTTPClientTransport(new URL(JSON.parse(line).notice.url), { requestInit: { headers } });
}

const client = new Client({ name: "test", version: "1" });
await client.connect(await transport());

const { tools } = await client.listTools();
assert.equal(tools.find((tool) => tool.name === "orders_cancel").annotations.destructiveHint, true);

const listed = await client.callTool({ name: "orders_list", arguments: { status: "paid", limit: 1 } });
assert.equal(listed.structuredContent.data[0].id, "ord_44");
assert.deepEqual(JSON.parse(listed.content[0].text), listed.structuredContent);

const cancel = (yes) => client.callTool({ name: "orders_cancel", arguments: { id: "ord_1", yes } });
const refused = await cancel(false);
assert.deepEqual([refused.isError, refused.structuredContent.error.type], [true, "confirmation"]);
assert.equal((await cancel(true)).structuredContent.data.status, "cancelled");

console.log(client.getServerVersion().name);
await client.close();
process.exit();
