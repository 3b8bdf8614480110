// The TypeScript SDK on Windows. Node runs its source, whose imports name the compiled files.

import assert from "node:assert/strict";
import { registerHooks } from "node:module";

registerHooks({ resolve: (name, context, next) => next(name.replace(/\.js$/, ".ts"), context) });
const { Client, upload } = await import("./index.js");

const client = new Client();
const ids = new Set();
for await (const order of client.orders.list()) ids.add(order.id);
assert.equal(ids.size, 45);

const photo = upload("é.png", Buffer.from("\r\n\x1a\n".repeat(100_000)));
const uploaded = await client.products.addPhoto({ sku: "mug", photo });
assert.deepEqual(uploaded.data, { file_name: "é.png", bytes: 400_000 });
assert.equal((await client.invoices.download({ id: "inv_1" })).data.length, 53);

await assert.rejects(client.orders.get({ id: "none" }), { subtype: "not_found" });
await assert.rejects(new Client({ bin: "nowhere" }).orders.total(), { subtype: "missing_config" });
