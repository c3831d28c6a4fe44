/** Why a call was refused. Later releases may add codes; these keep their meaning. */
export type ErrorCode =
  | "not-found"
  | "unreadable"
  | "login-required"
  | "empty-input"
  | "unknown-format"
  | "malformed-input"
  | "unsupported-version"
  | "not-enough-evidence"
  | "ambiguous-job"
  | "invalid-setting"
  | "too-large"
  | "write-failed"
  | "aborted"
  | "worker-failed";

/** The one error that heapcast throws. Its message names the file or setting, the place and the cure. */
export class HeapcastError extends Error {
  override readonly name = "HeapcastError";
  readonly code: ErrorCode;
  /** The key of the setting at fault, such as `xmxMB`, where one is. */
  declare readonly setting?: string;

  constructor(code: ErrorCode, message: string, { setting }: { setting?: string } = {}) {
    super(message);
    this.code = code;
    if (setting !== undefined) this.setting = setting;
  }
}

/** `flag` is the setting as the user named it. */
export function invalid(flag: string, problem: string): HeapcastError {
  return new HeapcastError("invalid-setting", `${flag}: ${problem}`);
}

/** Puts what some work is about, such as a flag or a file, before the message of any refusal. */
export function withSubject<T>(subject: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (!(error instanceof HeapcastError) || error.code === "aborted") throw error;
    throw new HeapcastError(error.code, `${subject}: ${error.message}`, { setting: error.setting });
  });
}
