// Adds GC logging to a task's JVM options, leaving every other word as it was written.
import { optionWords } from "../config/jvm-options.ts";
import { maskOption } from "../config/secrets.ts";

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

const JDK_8_DETAIL = ["-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-XX:+PrintGCDateStamps"];

export interface EditedOptions {
  options: string;
  /** The names of the GC log flags that were taken out. */
  replaced: string[];
}

function loggingFlags(jdk: number, hasLogDir: boolean): string[] {
  if (jdk <= 8) return [hasLogDir ? "-Xloggc:<LOG_DIR>/gc.log" : "-verbose:gc", ...JDK_8_DETAIL];
  return [`-Xlog:gc*:${hasLogDir ? "file=<LOG_DIR>/gc.log" : "stdout"}:time,uptime,level,tags`];
}

/** YARN replaces `<LOG_DIR>` by the container's log folder. Without it the log goes to the task's stdout. */
export function addGcLogging(options: string, jdk: number, hasLogDir: boolean): EditedOptions {
  const wanted = loggingFlags(jdk, hasLogDir);
  const words = optionWords(options);
  const kept = words.filter((word) => !GC_LOG_FLAG.test(word)).map(maskOption);
  const replaced = words
    .filter((word) => GC_LOG_FLAG.test(word) && !wanted.includes(word))
    .map((word) => /-XX:[+-]?\w+|-Xlog:gc|-verbose:gc|-\w+/.exec(word)![0]);
  return { options: [...kept, ...wanted].join(" "), replaced };
}
