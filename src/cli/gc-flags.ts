// Adds GC logging to a task's JVM options, leaving every other word as it was written.

/** A word as the launching shell sees it, with its quotes kept. */
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g;

/** Flags that would double the log, move it, rotate it, or stop a newer JVM from starting. */
const GC_LOG_FLAG = new RegExp(
  `^["']?(?:${[
    "-Xloggc:",
    "-Xlog:gc",
    "-verbose:?gc",
    "-XX:[+-](?:PrintGC|PrintHeapAtGC|PrintTenuringDistribution|PrintAdaptiveSizePolicy|PrintReferenceGC)",
    "-XX:[+-]UseGCLogFileRotation",
    "-XX:(?:NumberOfGCLogFiles|GCLogFileSize)=",
  ].join("|")})`,
);

const SECRET_NAME =
  /pass(?!ive)|pwd|secret|token|credential|signature|auth(?:orization)?$|key(?:[._-]?id)?$|\bsig$|\bsas\b/i;
const MASK = "********";

const JDK_8_DETAIL = ["-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-XX:+PrintGCDateStamps"];

export interface EditedOptions {
  options: string;
  /** The names of the GC log flags that were taken out. */
  replaced: string[];
  /** The names whose values were masked. */
  masked: string[];
}

function loggingFlags(jdk: number, hasLogDir: boolean): string[] {
  if (jdk <= 8) return [hasLogDir ? "-Xloggc:<LOG_DIR>/gc.log" : "-verbose:gc", ...JDK_8_DETAIL];
  return [`-Xlog:gc*:${hasLogDir ? "file=<LOG_DIR>/gc.log" : "stdout"}:time,uptime,level,tags`];
}

/**
 * Masks from the first secret name to the end of the word, since nothing says where the secret stops. The name can be
 * nested, as in `-javaagent:a.jar=user=u,password=p`.
 */
function mask(word: string, masked: string[]): string {
  const withoutLogin = word.replace(/(:\/\/[^/:@\s]*:)[^\s]*@/, (_, start: string) => {
    masked.push("the password in a URL");
    return `${start}${MASK}@`;
  });
  for (const { 0: assignment, 1: name = "", index } of withoutLogin.matchAll(/(?<![\w.-])([\w.-]+)["']?=/g)) {
    const value = withoutLogin.slice(index + assignment.length);
    // Hadoop fills a reference in later, so it gives nothing away.
    if (!SECRET_NAME.test(name) || /^(?:\$\{[\w.-]+\})?$/.test(value)) continue;
    masked.push(name.replace(/^-D/, ""));
    const start = withoutLogin.slice(0, index + assignment.length);
    const openQuote = /["']/.exec(start.replace(/"[^"]*"|'[^']*'/g, ""))?.[0] ?? "";
    return `${start}${MASK}${openQuote}`;
  }
  return withoutLogin;
}

/** YARN replaces `<LOG_DIR>` by the container's log folder. Without it the log goes to the task's stdout. */
export function addGcLogging(options: string, jdk: number, hasLogDir: boolean): EditedOptions {
  const wanted = loggingFlags(jdk, hasLogDir);
  const words = options.match(WORD) ?? [];
  const masked: string[] = [];
  const kept = words.filter((word) => !GC_LOG_FLAG.test(word)).map((word) => mask(word, masked));
  const replaced = words
    .filter((word) => GC_LOG_FLAG.test(word) && !wanted.includes(word))
    .map((word) => /-XX:[+-]?\w+|-Xlog:gc|-verbose:gc|-\w+/.exec(word)![0]);
  return { options: [...kept, ...wanted].join(" "), replaced, masked };
}
