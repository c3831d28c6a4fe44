/** rollup.config.js bundles the named module by itself, and gives its code as a string. */
declare module "*?worker-source" {
  const source: string;
  export default source;
}

declare module "comlink/dist/esm/node-adapter.mjs" {
  export default function nodeEndpoint(port: {
    postMessage(message: unknown): void;
    on: unknown;
    off: unknown;
  }): import("comlink").Endpoint;
}
