// The installed TypeScript SDK against the real binary and a fresh shop.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";

import { CliError, Client, decimal, upload } from "acme-sdk";
import type { CallOptions, CliProgress, Order } from "acme-sdk";

const bin = process.env.ACME_BIN!;
const client = new Client({ bin });

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const order = { id: "ord_1", status: "open", cents: 1, customer: { name: "A", email: "a@b.co" }, note: null };

interface Request {
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A server that gives whatever `answer` returns. */
async function api(context: TestContext, answer: (request: Request) => string | Promise<string> = () => JSON.stringify(order)) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    const request = { url: incoming.url ?? "", headers: incoming.headers, body: await text(incoming) };
    requests.push(request);
    response.end(await answer(request));
  });
  context.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** The real binary behind a script that notes each process's ID. */
function watch() {
  const script = resolve(mkdtempSync("watched-"), "acme");
  writeFileSync(script, `#!/bin/sh\necho $$ >> "$0.pids"; echo banner; exec '${bin}' "$@"`, { mode: 0o700 });
  const pids = () => readFileSync(`${script}.pids`, "utf8").trim().split("\n");
  // `Z` for a zombie, and nothing once it has been reaped.
  const state = (pid: string) => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim().slice(0, 1);
  return { bin: script, states: () => pids().map(state), kill: () => process.kill(Number(pids().at(-1)), "SIGKILL") };
}

async function eventually(condition: () => boolean): Promise<void> {
  for (let tries = 0; !condition(); tries += 1) {
    assert.ok(tries < 3000, "it never happened");
    await sleep(10);
  }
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

test("numbers reach the API with their digits", async (context) => {
  const { baseUrl, requests } = await api(context);
  const numbers = [[-0.000000015, "-0.000000015"], [decimal("123456789012345.123456"), "123456789012345.123456"]] as const;
  for (const [number, digits] of numbers) {
    await new Client({ bin, baseUrl }).orders.update({ id: "a", note: number as never }, { noValidate: true });
    assert.equal(requests.at(-1)?.body, `{"note":${digits}}`);
  }
});

test("an option that is null or sets no limit is left out", async (context) => {
  const { baseUrl, requests } = await api(context);
  const args = { email: "a@b.co", items: [{ sku: "mug", quantity: 1 }] };
  await new Client({ bin, baseUrl }).orders.create(args, { idempotencyKey: null, timeoutMs: Infinity });
  assert.notEqual(requests[0]?.headers["idempotency-key"], "null");
  assert.equal((await all(client.orders.list({}, { nextToken: null, maxItems: null, timeoutMs: 2 ** 40 }))).length, 45);
  assert.ok((await client.invoices.download({ id: "inv_1" }, { outputFile: null })).data instanceof Uint8Array);
});

test("amounts and totals are numbers", async () => {
  const { data, meta } = await client.products.list();
  assert.ok(data.reduce((sum, product) => sum + product.cents, 0) / (meta.total ?? NaN) > 0);
});

test("a long string of escapes beside a 64-bit integer", async (context) => {
  const note = '"\\'.repeat(7_500_000);
  const { baseUrl } = await api(context, () => JSON.stringify({ ...order, note }).replace(":1,", ":9007199254740993,"));
  const { data } = await new Client({ bin, baseUrl }).orders.get({ id: "a" });
  assert.deepEqual([data.note === note, data.cents], [true, 9007199254740993n]);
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
  const { baseUrl } = await api(context, ({ url }) => (url.includes("page=") ? '{"items":[]}' : body));
  const short = new Client({ bin, env: { ACME_BASE_URL: baseUrl } });
  await assert.rejects(all(short.products.list()), { subtype: "incomplete_list", message: /counts 1000/ });
});

test("iterating pages that go round fails as allPages does", async (context) => {
  const following: Record<string, string> = { "": "a", a: "b", b: "c", c: "d", d: "e", e: "a" };
  const { baseUrl } = await api(context, ({ url }) => {
    const id = /cursor=(.)/.exec(url)?.[1] ?? "";
    return JSON.stringify({ orders: [{ ...order, id }], next_cursor: following[id] });
  });
  for (const allPages of [false, true]) {
    const message = /^The server repeats a page, so the list would never end/;
    await assert.rejects(all(new Client({ bin, baseUrl }).orders.list({}, { allPages })), { type: "api", message });
  }
  const first = await new Client({ bin, baseUrl }).orders.list();
  for (let round = 0; round < 2; round += 1) {
    const ids: string[] = [];
    await assert.rejects(async () => {
      for await (const { id } of first) ids.push(id);
    }, /repeats a page/);
    assert.deepEqual(ids, ["", ..."abcde"]);
  }
});

test("a stream, to its end or left early", async () => {
  const events = await all(client.orders.watch({ count: 2 }).withMeta());
  assert.deepEqual(events.map((it) => [it.data.order_id, it.meta.event]), [["ord_1", "order"], ["ord_2", "order"]]);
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

test("an upload and a download as bytes, with progress", async () => {
  const seen: CliProgress[] = [];
  const photo = upload("é.png", new Uint8Array(600_000).fill(10));
  const { data } = await client.products.addPhoto({ sku: "mug", photo }, { onProgress: (it) => seen.push(it) });
  assert.deepEqual([data.file_name, data.bytes / 1000], ["é.png", 600]);
  assert.deepEqual([seen.at(-1)?.unit, seen.at(-1)?.done], ["bytes", seen.at(-1)?.total]);
  const unnamed = await client.products.addPhoto({ sku: "mug", photo: Buffer.from("abc") });
  assert.deepEqual(unnamed.data, { file_name: "upload", bytes: 3 });
  const pdf = await client.invoices.download({ id: "inv_1" });
  assert.deepEqual([Buffer.from(pdf.data).toString("latin1", 0, 4), pdf.meta.content_type], ["%PDF", "application/pdf"]);
});

test("arguments count as they were at the call", async (context) => {
  const { baseUrl, requests } = await api(context, () => '{"file_name":"a","bytes":1}');
  const photo = Buffer.alloc(1 << 20, "~");
  const uploaded = new Client({ bin, baseUrl }).products.addPhoto({ sku: "mug", photo });
  photo.fill("!");
  await uploaded;
  assert.ok(requests[0]?.body.includes("~".repeat(1 << 20)));

  const args = { limit: 20 };
  const orders = client.orders.list(args);
  args.limit = 101;
  assert.equal((await all(orders)).length, 45);
});

test("a write whose time is up says what it has done", async (context) => {
  const { baseUrl } = await api(context, ({ url }) => {
    const stalls = url === "/orders/slow/invoices" || url === "/reports/rep_1";
    return stalls ? new Promise(() => undefined) : '{"id":"rep_1","order_id":"a","cents":1,"state":"running"}';
  });
  const hurried = new Client({ bin, baseUrl });
  await hurried.reports.create();
  const orders = [{ id: "a" }, { id: "slow" }, { id: "c" }];
  const records = { total: 3, done: [[0, 0]], failed: [], unknown: [[1, 1]], not_started: [[2, 2]] };
  await Promise.all([
    assert.rejects(hurried.invoices.create({ orders }, { timeoutMs: 2000 }), { subtype: "timeout", retryable: false, records }),
    assert.rejects(hurried.reports.createAndWait({}, { timeoutMs: 2000 }), { subtype: "timeout", taskId: "rep_1" }),
  ]);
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

test("a timeout and a cancellation stop the call", async (context) => {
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

test("tenants share a child, their calls overlap, and each sends its own token", async (context) => {
  const watched = watch();
  const tokens = Array.from({ length: 64 }, (_, number) => `tenant-${number}`);
  const { baseUrl, requests } = await api(context, async () => {
    await eventually(() => requests.length === tokens.length);
    return JSON.stringify(order);
  });
  const tenants = tokens.map((token) => ({ token, client: new Client({ bin: watched.bin, baseUrl, token }) }));
  await Promise.all(tenants.map((it) => it.client.orders.get({ id: it.token })));
  for (const { url, headers } of requests) assert.equal(headers.authorization, url.replace("/orders/", "Bearer "));
  await Promise.all(tenants.map((it) => it.client.close()));
  assert.deepEqual(watched.states(), [""]);
});

test("a missing token is an error, and the exported one stays with the exported address", async (context) => {
  for (const token of ["", " ", undefined]) assert.throws(() => new Client({ token }), { name: "CliError", param: "token" });
  assert.throws(() => new Client({ secrets: undefined }), { param: "secrets" });
  assert.throws(() => new Client({ apiKey: "tenant" } as object), { param: "apiKey" });
  const { baseUrl, requests } = await api(context);
  const notices: string[] = [];
  await new Client({ bin, baseUrl, onNotice: (it) => notices.push(it.type) }).orders.get({ id: "a" });
  assert.deepEqual([requests[0]?.headers.authorization, notices], [undefined, ["ignored"]]);
});

test("an async callback is awaited, and its rejection fails the call and not the program", async (context) => {
  const { baseUrl } = await api(context, () => sleep(20, JSON.stringify(order)));
  const get = (options: CallOptions) => new Client({ bin, baseUrl }).orders.get({ id: "a" }, options);
  const notices: string[] = [];
  await get({ onNotice: async (it) => notices.push(await sleep(100, it.type)) });
  assert.deepEqual(notices, ["ignored"]);

  const refusal = new Error("The log is full");
  await assert.rejects(get({ onNotice: () => sleep(100).then(() => Promise.reject(refusal)) }), refusal);
});

test("a callback that never ends does not outlast its call's signal", async (context) => {
  const never = () => new Promise<string>(() => undefined);
  const { baseUrl } = await api(context, never);
  for (const abort of [(now: () => void) => now(), setImmediate]) {
    const stop = new AbortController();
    const onNotice = () => {
      abort(() => stop.abort());
      return never();
    };
    const call = new Client({ bin, baseUrl }).orders.get({ id: "a" }, { onNotice, signal: stop.signal });
    await assert.rejects(call, { name: "AbortError" });
  }
});

test("a call has the variables and folder of its moment", async () => {
  const watched = watch();
  const [token, folder] = [process.env.ACME_TOKEN, process.cwd()];
  {
    await using moving = new Client({ bin: watched.bin });
    const earlier = moving.orders.get({ id: "ord_1" });
    process.env.ACME_TOKEN = "wrong";
    const refused = assert.rejects(moving.orders.get({ id: "ord_1" }), { type: "authentication" });
    process.env.ACME_TOKEN = token;
    process.chdir(dirname(watched.bin));
    const saved = moving.invoices.download({ id: "inv_1" }, { outputFile: "here.pdf" });
    process.chdir(folder);
    await Promise.all([earlier, refused, saved]);
  }
  assert.match(readFileSync(resolve(watched.bin, "../here.pdf"), "utf8"), /^%PDF/);
  await eventually(() => watched.states().join() === ",,");
});

test("a variable that is added, swapped for another or removed starts a new child", async () => {
  const watched = watch();
  await using changing = new Client({ bin: watched.bin });
  const changes = [
    () => undefined,
    () => (process.env.ONE = "1"),
    () => delete process.env.ONE && (process.env.OTHER = "1"),
    () => delete process.env.OTHER,
  ];
  for (const [earlier, change] of changes.entries()) {
    change();
    await changing.orders.get({ id: "ord_1" });
    assert.equal(watched.states().length, earlier + 1);
  }
});

test("a child that dies is replaced, and its write is never repeated", async (context) => {
  const watched = watch();
  const { baseUrl, requests } = await api(context, () => {
    if (requests.length <= 2) watched.kill();
    return JSON.stringify(order);
  });
  const unlucky = new Client({ bin: watched.bin, baseUrl });
  await assert.rejects(unlucky.orders.update({ id: "a", note: "once" }), { subtype: "unknown_result", retryable: false });
  await unlucky.orders.get({ id: "a" });
  watched.kill();
  await unlucky.orders.update({ id: "a", note: "not begun" });
  await unlucky.close();
  assert.deepEqual(requests.map((it) => it.body), ['{"note":"once"}', "", "", '{"note":"not begun"}']);
  assert.deepEqual(watched.states(), ["", "", "", ""]);
});

test("a read is not sent again with the variables of another moment", async (context) => {
  const watched = watch();
  context.after(() => delete process.env.LATER);
  const { baseUrl, requests } = await api(context, () => {
    process.env.LATER = "1";
    watched.kill();
    return "";
  });
  await assert.rejects(new Client({ bin: watched.bin, baseUrl }).orders.get({ id: "a" }), { subtype: "interrupted", retryable: true });
  assert.equal(requests.length, 1);
});

test("a worker thread that ends leaves no zombie", async () => {
  const watched = watch();
  const program = `import("acme-sdk").then(({ Client }) => new Client({ bin: process.argv[2] }).orders.get({ id: "ord_1" }))`;
  await once(new Worker(program, { eval: true, argv: [watched.bin] }), "exit");
  assert.deepEqual(watched.states(), [""]);
});

test("a program ends with a stream half read, or is killed, and leaves nothing", async () => {
  for (const [ending, status] of [["", 0], ["process.kill(process.pid, 'SIGKILL')", null]] as const) {
    const watched = watch();
    const program = `import { Client } from "acme-sdk";
      const stream = new Client({ bin: process.argv[1] }).orders.watch({ count: 1e6 });
      await stream[Symbol.asyncIterator]().next(); ${ending}`;
    assert.equal(spawnSync(process.execPath, ["--input-type=module", "-e", program, watched.bin]).status, status);
    await eventually(() => /^Z?$/.test(watched.states().join()));
  }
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
  // @ts-expect-error Bytes have no path.
  assert.ok((await client.invoices.download({ id: "inv_1" })).data.path);
  // @ts-expect-error It has no pages.
  await client.orders.get({ id: "ord_1" }, { allPages: true });
  // @ts-expect-error A preview is no order.
  assert.ok((await client.orders.cancel({ id: "ord_1" }, { dryRun: true })).data.status);
  // @ts-expect-error An order has no such field.
  assert.ok((await client.orders.get({ id: "ord_1" })).data.total);
}
