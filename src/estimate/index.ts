export { estimate } from "./estimate.ts";
export { sweep } from "./sweep.ts";
