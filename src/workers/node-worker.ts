import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { service } from "./service.ts";

expose(service, nodeEndpoint(parentPort!));
