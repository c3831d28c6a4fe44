export { estimate } from "../estimate/estimate.ts";
export { sweep } from "./sweep.ts";
