// The short way to a saved profile. The readers take longer to load than an estimate takes to make.
import type { InputFile } from "../model/files.ts";
import { openSaved } from "../profile/saved.ts";
import { selectJob } from "../profile/select.ts";
import { measureJson, MAX_NESTING } from "../read/io/json.ts";
import { fitProfile } from "./runs.ts";
import type { Profile } from "./types.ts";

const OPENING = '{\n  "formatVersion":';

function parseSaved({ bytes }: InputFile): unknown {
  // heapcast saves UTF-8.
  const decoder = new TextDecoder();
  if (decoder.decode(bytes.subarray(0, OPENING.length)) !== OPENING) return null;
  const text = decoder.decode(bytes);
  try {
    return measureJson(text, 0).depth > MAX_NESTING ? null : JSON.parse(text);
  } catch {
    return null;
  }
}

/** What `readProfile` gives for one file that is spelled as heapcast saves it. Null for any other files. */
export function reopenProfile(files: readonly InputFile[], job: string | undefined): Profile | null {
  const json = files.length === 1 ? parseSaved(files[0]!) : null;
  const { runs = [], warnings } = json ? openSaved({ name: files[0]!.name, json }) : {};
  return runs.length === 0 ? null : fitProfile(job === undefined ? runs : selectJob(runs, job), warnings);
}
