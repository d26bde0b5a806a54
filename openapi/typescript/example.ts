// Adds two facts, chains them, and forgets them. Usage: node example.js [URL]
import { createClient, type Schemas } from "g6-client";

const client = createClient({ baseUrl: process.argv[2] });
const dataset = "example";
const text =
  "Ada Lovelace maintains the billing service. The billing service depends on the ledger.";

function answer<R>(reply: { data?: { result: R }; error?: Schemas["Refusal"] }): R {
  if (!reply.data) throw new Error(`${reply.error?.code}: ${reply.error?.reason}`);
  return reply.data.result;
}

const { item } = answer(await client.POST("/v1/add", { body: { text, dataset, dry_run: false } }));

const ends = { link_from: "Ada Lovelace", link_to: "ledger" };
const { chain } = answer(await client.POST("/v1/graph", { body: { dataset, ...ends } }));
for (const link of chain ?? []) {
  console.log(`${link.from} ${link.relation} ${link.to}: ${link.grounding.quote}`);
}

const { error } = await client.POST("/v1/graph", { body: { dataset: "exampel" } });
if (error) console.log(`${error.code}: try ${error.result.nearest?.[0]}`);

const body = { dataset, item_id: item?.id, reason: "A trial.", dry_run: false };
const { receipt } = answer(await client.POST("/v1/forget", { body }));
console.log(`Deleted ${receipt?.items.length} item`);
