export { loadProfile, saveProfile, type LoadOptions } from "./profiles.ts";
