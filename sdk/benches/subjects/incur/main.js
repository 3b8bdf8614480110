// The same CLI on incur, the leading TypeScript framework, written as its quick start shows.

import { Cli, z } from "incur";

await Cli.create("bench", { description: "The benchmark's CLI" })
  .command("greet", {
    description: "Greet someone",
    args: z.object({ name: z.string().describe("Name to greet") }),
    run: ({ args }) => ({ message: `Hello, ${args.name}!` }),
  })
  .command("get", {
    description: "Fetch a JSON resource",
    args: z.object({ path: z.string().describe("Path below the API's address") }),
    env: z.object({ BENCH_BASE_URL: z.string(), BENCH_TOKEN: z.string() }),
    async run({ args, env }) {
      const headers = { authorization: `Bearer ${env.BENCH_TOKEN}` };
      const response = await fetch(env.BENCH_BASE_URL + args.path, { headers });
      if (!response.ok) throw new Error(`The server answered ${response.status}`);
      return response.json();
    },
  })
  .serve();
