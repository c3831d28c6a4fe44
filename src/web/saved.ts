import type { Diagnosis } from "../diagnose/types.ts";
import type { Profile } from "../fit/types.ts";
import type { Settings } from "../model/settings.ts";

/** What the page shows of one job. A report holds it in the page's element `saved`. */
export interface View {
  profile: Profile | null;
  diagnosis: Diagnosis | null;
  settings: Settings;
}

const SLOT = '<script id="saved" type="application/json">';

/** With no `<` in it, no text can end the element. */
export function withView(page: string, view: View): string {
  return page.replace(SLOT, () => SLOT + JSON.stringify(view).replaceAll("<", "\\u003c"));
}
