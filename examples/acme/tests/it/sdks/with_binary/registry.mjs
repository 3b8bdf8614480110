// An npm registry on loopback, with the tarballs of the working folder. It prints its address.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";

const bodies = new Map();
const server = createServer((request, response) => {
  const body = bodies.get(decodeURIComponent(request.url));
  response.writeHead(body ? 200 : 404).end(body);
});

server.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const file of readdirSync(".").filter((it) => it.endsWith(".tgz"))) {
    const about = JSON.parse(execFileSync("tar", ["-xzOf", file, "package/package.json"]));
    const versions = { [about.version]: { ...about, dist: { tarball: `${url}/${file}` } } };
    bodies.set(`/${about.name}`, JSON.stringify({ name: about.name, "dist-tags": { latest: about.version }, versions }));
    bodies.set(`/${file}`, readFileSync(file));
  }
  console.log(url);
});
process.stdin.on("end", () => process.exit()).resume();
