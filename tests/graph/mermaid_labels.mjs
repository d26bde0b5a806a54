// Reads a list of diagrams as JSON, and writes the labels that Mermaid's own parser finds in each.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(`${process.argv[2]}/`);
const { window } = new (require("jsdom").JSDOM)("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import(pathToFileURL(require.resolve("mermaid")));

// Mermaid holds "#34;" in a form of its own until it draws.
const decoded = (text) => text.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));
const found = [];
for (const source of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  found.push({
    nodes: [...db.getVertices().values()].map((node) => decoded(node.text)),
    edges: db.getEdges().map((edge) => [decoded(edge.text), edge.stroke]),
  });
}
console.log(JSON.stringify(found));
