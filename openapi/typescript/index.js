import createFetchClient from "openapi-fetch";

export function createClient({ key, ...options } = {}) {
  const client = createFetchClient({ ...options, baseUrl: options.baseUrl ?? "http://127.0.0.1:8060" });
  if (key) {
    client.use({
      onRequest({ request }) {
        request.headers.set("Authorization", `Bearer ${key}`);
      },
    });
  }
  return client;
}
