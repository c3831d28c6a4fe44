// The page: from the files that it has been given to a diagnosis and a workspace.
import type { Profile } from "../fit/types.ts";
import type { InputFile } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import { createPool } from "../workers/browser.ts";
import { diagnosisView } from "./diagnosis.ts";
import { byId, errorText, field, fill, h, select } from "./dom.ts";
import { listenForFiles } from "./intake.ts";
import type { View } from "./saved.ts";
import { createWorkspace } from "./workspace.ts";

const pool = createPool({ workers: 1 });
let files: InputFile[] = [];
let shown = new AbortController();

function showIntake(open: boolean, hasResult: boolean): void {
  byId("intake").hidden = !open;
  byId("more").hidden = open;
  byId("restart").hidden = !hasResult;
}

function show({ profile, diagnosis, settings }: View, chooser?: HTMLElement): void {
  shown.abort();
  shown = new AbortController();
  // The recommendation says all that a run which went well has to say of its sizes.
  const notable = !profile?.fits || !diagnosis?.passes;
  const lacking = h(
    "p",
    { className: "soft" },
    "For estimates, add the history, the logs or the counters of a run in which a map succeeded.",
  );
  fill(byId("status"));
  showIntake(false, true);
  fill(
    byId("result"),
    chooser,
    diagnosis && notable && diagnosisView(diagnosis),
    profile?.fits ? createWorkspace(profile, settings, pool, shown.signal) : lacking,
  );
}

function jobChooser({ runs }: Profile, chosen: string, settings: Settings): HTMLElement {
  const labels = Object.fromEntries(runs.map(({ id, name }) => [id, `${id} ${name?.slice(0, 60) ?? ""}`]));
  const choice = select(labels, () => void open(Promise.resolve([]), settings, choice.value), chosen);
  return field("job", "These files hold several jobs", choice);
}

/** Files that cannot be used leave the page as it was. */
async function open(added: Promise<InputFile[]>, settings: Settings, job?: string): Promise<void> {
  fill(byId("status"), "Reading…");
  try {
    const all = [...files, ...(await added)];
    // A pasted error has a diagnosis and no profile, and whatever stops both is the diagnosis's to say.
    const whole = await pool.readProfile(all).catch(() => null);
    const diagnosis = await pool.diagnose(all, { job });
    const several = whole && !whole.fits && whole.runs.length > 1;
    const chosen = job ?? whole?.runs.find(({ id }) => id === diagnosis.job)?.id ?? whole?.runs[0]?.id;
    const profile = several ? await pool.readProfile(all, { job: chosen }) : whole;
    files = all;
    byId<HTMLTextAreaElement>("paste").value = "";
    show({ profile, diagnosis, settings }, several ? jobChooser(whole, chosen!, settings) : undefined);
    byId("more").focus();
  } catch (error) {
    fill(byId("status"), errorText(error));
  }
}

listenForFiles((added, example) => {
  if (example) files = [];
  void open(added, example ?? {});
});
byId("more").onclick = () => {
  showIntake(true, true);
  byId("choose-files").focus();
};
byId("restart").onclick = () => {
  files = [];
  shown.abort();
  for (const id of ["result", "status"]) fill(byId(id));
  showIntake(true, false);
  byId("choose-files").focus();
};
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

const saved = byId("saved").textContent;
if (saved) {
  const view = JSON.parse(saved) as View;
  if (view.profile)
    files = [{ name: "the report's profile", bytes: new TextEncoder().encode(JSON.stringify(view.profile)) }];
  show(view);
}
