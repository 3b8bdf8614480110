// Gets orders as each line of stdin says, and answers with the time and the orders.

import { createInterface } from "node:readline";

import { Client } from "./dist/index.js";

const client = new Client({ bin: process.argv[2] });
const baseUrl = process.env.BENCH_BASE_URL;
const headers = { authorization: `Bearer ${process.env.BENCH_TOKEN}` };

const routes = {
  native: async (number) => {
    const response = await fetch(`${baseUrl}/orders/${number}`, { headers });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  },
  sdk: async (number) => (await client.get({ number })).data,
};

const paces = {
  in_turn: async (get, numbers) => {
    const orders = [];
    for (const number of numbers) orders.push(await get(number));
    return orders;
  },
  at_once: (get, numbers) => Promise.all(numbers.map((number) => get(number))),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { route, pace, count } = JSON.parse(line);
  const numbers = Array.from({ length: count }, (_, number) => number);
  // Not timed: an idle connection may have been closed since the last round.
  await paces[pace](routes[route], numbers.slice(0, 64));
  const start = performance.now();
  const data = await paces[pace](routes[route], numbers);
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, data }));
}
