// Greets by the route that each line of stdin names, and answers with the time and the data.

import { execFile } from "node:child_process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { Client } from "./dist/index.js";

const bin = process.argv[2];
const client = new Client({ bin });
const run = promisify(execFile);

const routes = {
  spawn: async (name) => JSON.parse((await run(bin, ["greet", name])).stdout).data,
  sdk: async (name) => (await client.greet({ name })).data,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { route, name } = JSON.parse(line);
  const start = performance.now();
  const data = await routes[route](name);
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, data }));
}
