// What the types of hostile.json allow, and what they refuse.

import assert from "node:assert/strict";

import { Client } from "./index.js";
import type { Drawing, Int64, Shape, Tree } from "./index.js";

function size(shape: Shape): Int64 {
  return shape.kind === "circle" ? shape.radius : shape.side;
}

export async function use(client: Client): Promise<void> {
  await client.class.from({ from: "a", class: "b", "dry-run": true, "2fa": 2, "Date<": "c", "Date>": "d" });
  const tree: Tree = { name: "a", children: [{ name: "b", children: [] }] };
  const drawing: Drawing = (await client.shapes.put({ tree, note: null, json: { a: ["b"] } })).data;
  Object.values(drawing.shapes).map(size);
  size(drawing.named);
  // @ts-expect-error A nested name is missing.
  await client.shapes.put({ tree: { name: "a", children: [{}] } });
  // @ts-expect-error A circle has no side.
  await client.shapes.put({ tree, shape: { kind: "circle", side: 1 } });
  // @ts-expect-error It may be null.
  drawing.title.trim();
  // @ts-expect-error The map holds shapes.
  drawing.shapes["a"] = "circle";
}

// A method called `then` would make `await` call it.
const client = await Promise.resolve(new Client());
assert.equal(typeof client.class.list.dict, "function");
