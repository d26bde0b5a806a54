import createFetchClient, { defaultBodySerializer } from "openapi-fetch";

// A file is sent as it is, and anything else as JSON.
function bodySerializer(body, headers) {
  const isFile = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isFile ? body : defaultBodySerializer(body, headers);
}

export function createClient({ key, ...options } = {}) {
  const client = createFetchClient({
    bodySerializer,
    ...options,
    baseUrl: options.baseUrl ?? "http://127.0.0.1:8060",
  });
  if (key) {
    client.use({
      onRequest({ request }) {
        request.headers.set("Authorization", `Bearer ${key}`);
      },
    });
  }
  return client;
}
