// Answers with the time that it takes to import the SDK and to reach one method.

const start = performance.now();
const { Client } = await import("./dist/index.js");
const method = new Client().issues.get;
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, data: typeof method }));
