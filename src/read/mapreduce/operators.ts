// What a task's log says of the operators that ran in it: Hive's, Pig's, the columnar writers and child processes.
import { childName, type Operators } from "../../model/operators.ts";
import type { LogEntry } from "./syslog.ts";

export interface OperatorLog {
  operators: Operators;
  /** When the last of them had been set up. */
  readyMs: number | null;
}

type Rule = [logger: RegExp, message: RegExp, apply: (log: OperatorLog, entry: LogEntry, found: string[]) => void];

/** A combiner logs its own set-up again for each spill, so only the first counts. */
function markReady(log: OperatorLog, { timeMs }: LogEntry): void {
  log.readyMs ??= timeMs;
}

function openWriter({ operators }: OperatorLog, format: "orc" | "parquet"): void {
  operators.writers = { format, open: (operators.writers?.open ?? 0) + 1 };
}

const RULES: Rule[] = [
  // vector.VectorGroupByOperator: Initializing Operator: GBY[8]
  [/^VectorGroupByOperator$/, /^Initializing /, ({ operators }) => (operators.hashAggregation ??= "vectors")],
  // vector.VectorGroupByOperator: using global aggregation processing mode
  [/^VectorGroupByOperator$/, /^using .* processing mode/, ({ operators }) => delete operators.hashAggregation],
  // exec.GroupByOperator: Max hash table memory: 429391872 bytes
  [/^GroupByOperator$/, /^Max hash table memory/, ({ operators }) => (operators.hashAggregation = "rows")],
  // vector.VectorMapJoinOperator: Initializing Operator: MAPJOIN[21]
  [/Operator$/, /^Initializing \w+:? MAPJOIN\[/, ({ operators }) => (operators.mapJoin = true)],
  // exec.TableScanOperator: Initializing Operator: TS[0]
  [/Operator$/, /^Initializing [Oo]perator/, (log, { timeMs }) => (log.readyMs = timeMs ?? log.readyMs)],
  // PigGenericMapReduce$Map: Aliases being processed per job phase (AliasName[line,offset]): M: visits[14,9] C:  R:
  [/^Pig/, /^Aliases being processed/, markReady],
  // relationalOperators.POPartialAgg: Spilling last bits.
  [/^POPartialAgg$/, /^(?!Disabling)/, ({ operators }) => (operators.partialAggregation ??= true)],
  // relationalOperators.POPartialAgg: Disabling in-memory aggregation, since observed reduction is less than 7
  [/^POPartialAgg$/, /^Disabling/, ({ operators }) => (operators.partialAggregation = false)],
  // impl.PhysicalFsWriter: ORC writer created for path: hdfs://nn/t/day=1/000000_0 with stripeSize: 67108864
  [/^(?:PhysicalFsWriter|WriterImpl)$/, /^ORC writer created .* blockSize/, (log) => openWriter(log, "orc")],
  // hadoop.ParquetOutputFormat: ParquetRecordWriter [block size: 134217728b, row group padding size: 8388608b, …]
  // hadoop.ParquetOutputFormat: Parquet block size to 134217728
  [/^ParquetOutputFormat$/, /^Parquet(?:RecordWriter \[| )block size/, (log) => openWriter(log, "parquet")],
  // streaming.PipeMapRed: PipeMapRed exec [/usr/bin/python3, mapper.py]
  // exec.ScriptOperator: Executing [/usr/bin/python3, transform.py]
  [
    /^(?:PipeMapRed|ScriptOperator)$/,
    /^(?:PipeMapRed exec|Executing) \[(.*)\]/,
    (log, entry, [, words = ""]) => {
      log.operators.child ??= childName(words.split(", "));
      markReady(log, entry);
    },
  ],
];

/** Whether an entry is one that `readOperators` looks at. */
export const isOperatorEntry = (logger: string, message: string): boolean =>
  RULES.some(([ofLogger, ofMessage]) => ofLogger.test(logger) && ofMessage.test(message));

export function readOperators(entries: readonly LogEntry[]): OperatorLog {
  const log: OperatorLog = { operators: {}, readyMs: null };
  for (const entry of entries) {
    for (const [logger, message, apply] of RULES) {
      const found = logger.test(entry.logger) ? message.exec(entry.message) : null;
      if (found) apply(log, entry, found);
    }
  }
  return log;
}
