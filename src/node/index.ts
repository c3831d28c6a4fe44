export type * from "../audit/types.ts";
export { audit, type AuditOptions } from "./audit.ts";
export { loadProfile, saveProfile, type LoadOptions } from "./profiles.ts";
