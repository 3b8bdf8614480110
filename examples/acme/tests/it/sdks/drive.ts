// The installed TypeScript SDK against the real binary and a fresh shop.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { test } from "node:test";

import { CliError, Client, decimal } from "acme-sdk";
import type { Order } from "acme-sdk";

const bin = process.env.ACME_BIN!;
const client = new Client({ bin });

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

test("a call returns data and meta, and finds the binary on PATH", async () => {
  const { data, meta } = await new Client({ env: { PATH: dirname(bin) } }).orders.list({ status: "paid", limit: 2 });
  assert.deepEqual(data.map((order: Order) => order.id), ["ord_44", "ord_42"]);
  assert.deepEqual([meta.count, meta.pagination?.complete], [2, false]);
});

test("text reaches the API as it is, and null differs from leaving out", async () => {
  const note = `--yes "$(x)" \\ é 😀\n:12345678901234567890`;
  assert.equal((await client.orders.update({ id: "ord_1", note })).data.note, note);
  assert.equal((await client.orders.update({ id: "ord_1", note: undefined })).data.note, note);
  assert.equal((await client.orders.update({ id: "ord_1", note: null })).data.note, null);
});

test("numbers reach the binary with their digits", async () => {
  writeFileSync("recorder", `#!/bin/sh\n/bin/cat > seen; exec '${bin}' "$@" < seen`, { mode: 0o700 });
  const numbers = [[-0.000000015, "-0.000000015"], [decimal("123456789012345.123456"), "123456789012345.123456"]] as const;
  for (const [limit, digits] of numbers) {
    await assert.rejects(new Client({ bin: "./recorder" }).orders.list({ limit }), { param: "limit" });
    assert.equal(readFileSync("seen", "utf8"), `{"limit":${digits}}`);
  }
});

test("errors are typed", async () => {
  await assert.rejects(client.orders.get({ id: "none" }), CliError);
  await assert.rejects(client.orders.get({ id: "none" }), { type: "api", subtype: "not_found", code: 404, exitCode: 1 });
  await assert.rejects(client.orders.list({ limit: 101 }), { subtype: "out_of_range", param: "limit" });
  assert.equal((await client.orders.list({ limit: 101 }, { noValidate: true, dryRun: true })).data.args["limit"], 101);
  const stranger = new Client({ bin, env: { ACME_TOKEN: undefined } });
  await assert.rejects(stranger.orders.total(), { type: "authentication", hint: /ACME_TOKEN|login/ });
  await assert.rejects(all(stranger.orders.watch()), { type: "authentication" });
  await assert.rejects(new Client({ bin, profile: "../x" }).orders.total(), { param: "--profile" });
});

test("pages", async () => {
  assert.equal(new Set((await all(client.orders.list())).map((order) => order.id)).size, 45);
  assert.deepEqual((await all((await client.orders.list()).pages())).map((page) => page.data.length), [20, 20, 5]);
  assert.equal((await client.invoices.list({}, { allPages: true })).data.length, 22);
  assert.equal((await all(client.orders.list({}, { maxItems: 23 }))).length, 23);
  const nextToken = (await client.orders.list({}, { maxItems: 23 })).meta.pagination?.next_token;
  assert.equal((await client.orders.list({}, { nextToken })).data[0]?.id, "ord_22");
});

test("iterating a list that lacks items fails after the last one", async (context) => {
  const body = JSON.stringify({ items: [{ sku: "a", name: "A", cents: 1, photos: 0 }], total: 1000 });
  const server = createServer((request, response) => response.end(request.url?.includes("page=") ? '{"items":[]}' : body));
  context.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const short = new Client({ bin, env: { ACME_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } });
  await assert.rejects(all(short.products.list()), { subtype: "incomplete_list", message: /counts 1000/ });
});

test("a stream, to its end or left early", async () => {
  const events = await all(client.orders.watch({ count: 2 }).withMeta());
  assert.deepEqual(events.map((it) => [it.data.order_id, it.meta.event]), [["ord_1", "order"], ["ord_2", "order"]]);
  // Node would not exit if this left the binary running.
  for await (const event of client.orders.watch({ count: 1e6 })) if (event.status === "paid") break;
});

test("an upload and a download", async () => {
  writeFileSync("a mug.png", Buffer.alloc(300_000, 0xff));
  const photo = await client.products.addPhoto({ sku: "mug", photo: "a mug.png" });
  assert.deepEqual(photo.data, { file_name: "a mug.png", bytes: 300_000 });
  const saved = await client.invoices.download({ id: "inv_1" }, { outputFile: "-one.pdf" });
  assert.equal(saved.data.content_type, "application/pdf");
  assert.match(readFileSync(saved.data.path, "utf8"), /^%PDF/);
});

test("a write needs confirmation, a dry run does not, and a key makes a repeat harmless", async () => {
  const args = { id: "ord_2", cents: 100, passphrase: "open sesame" };
  await assert.rejects(client.orders.refund(args, { idempotencyKey: "k" }), { type: "confirmation", exitCode: 10 });
  const preview = await client.orders.refund(args, { dryRun: true });
  assert.deepEqual([preview.data.request?.method, preview.data.args["passphrase"]], ["POST", "[REDACTED]"]);
  const refund = () => client.orders.refund(args, { idempotencyKey: "k", yes: true });
  const receipt = (await refund()).data;
  assert.equal(receipt.cents, 100);
  assert.deepEqual((await refund()).data, receipt);
});

test("a task is awaited, or resumed", async () => {
  const rows = (await client.reports.createAndWait({ by: "status" })).data;
  assert.deepEqual(rows.map((row) => row.key), ["open", "paid"]);
  const resumeTask = (await client.reports.create()).data.id;
  assert.deepEqual((await client.reports.createAndWait({}, { resumeTask })).data, rows);
});

test("no integer is rounded", async () => {
  for (const cents of [2n ** 53n + 1n, 2n ** 64n - 1n, Number.MAX_SAFE_INTEGER]) {
    assert.equal((await client.products.reprice({ sku: "cap", cents })).data.cents, cents);
  }
  await assert.rejects(client.products.reprice({ sku: "cap", cents: 2 ** 53 }), { hint: "Pass a bigint" });
});

test("a timeout and a cancellation stop the binary", async (context) => {
  const silent = createServer().listen(0, "127.0.0.1");
  context.after(() => silent.close());
  await once(silent, "listening");
  const stuck = new Client({ bin, env: { ACME_BASE_URL: `http://127.0.0.1:${(silent.address() as AddressInfo).port}` } });

  const controller = new AbortController();
  const cancelled = assert.rejects(stuck.orders.total({}, { signal: controller.signal }), { name: "AbortError" });
  const [request] = (await once(silent, "request")) as [IncomingMessage];
  controller.abort();
  await Promise.all([cancelled, once(request.socket, "close")]);
  await assert.rejects(stuck.orders.total({}, { signal: controller.signal }), { name: "AbortError" });
  await assert.rejects(stuck.orders.total({}, { timeoutMs: 100 }), { subtype: "timeout", message: /100 ms/ });
});

test("a missing or mismatched binary is a clear error", async () => {
  const total = (other: string) => new Client({ bin: other }).orders.total();
  await assert.rejects(total("./absent"), { subtype: "missing_config", hint: /Install acme/ });
  await assert.rejects(total(`${bin}/absent`), { subtype: "missing_config" });
  await assert.rejects(total("echo"), { subtype: "invalid_config" });
  await assert.rejects(total("false"), { subtype: "invalid_config" });
  // To the real binary, this makes the SDK seem to come from a later release.
  writeFileSync("older", `#!/bin/sh\nexec "$ACME_BIN" $(echo "$@" | sed 's/acme@/acme@9/')`, { mode: 0o755 });
  await assert.rejects(total("./older"), { subtype: "out_of_date" });
});

export async function wronglyTyped(): Promise<void> {
  // @ts-expect-error There is no such status.
  await client.orders.list({ status: "lost" });
  // @ts-expect-error There is no such argument.
  await client.orders.list({ limti: 1 });
  // @ts-expect-error The ID is missing.
  await client.orders.get();
  // @ts-expect-error The key is missing.
  await client.orders.refund({ id: "ord_2", cents: 1 }, { yes: true });
  // @ts-expect-error The file is missing.
  await client.invoices.download({ id: "inv_1" });
  // @ts-expect-error It has no pages.
  await client.orders.get({ id: "ord_1" }, { allPages: true });
  // @ts-expect-error A preview is no order.
  assert.ok((await client.orders.cancel({ id: "ord_1" }, { dryRun: true })).data.status);
  // @ts-expect-error An order has no such field.
  assert.ok((await client.orders.get({ id: "ord_1" })).data.total);
}
