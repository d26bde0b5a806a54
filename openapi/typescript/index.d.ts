import type { Client, ClientOptions } from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type { components, operations, paths } from "./schema.js";
export type Schemas = components["schemas"];

export interface Options extends ClientOptions {
  /** A client key, if the gateway has any. */
  key?: string;
}

/** An openapi-fetch client. `baseUrl` is http://127.0.0.1:8060 unless given. */
export function createClient(options?: Options): Client<paths>;
