// output-buffers-exceed-heap: each open file of a columnar format buffers rows. The cure is a larger heap.
import { hasFrame, prescribeMoreHeap } from "../heap-errors.ts";
import type { DiagnosisRule } from "../rule.ts";

/** `at org.apache.parquet.hadoop.InternalParquetRecordWriter.write(` */
const WRITING = /(?:parquet|orc)\..*Writer|ParquetOutputFormat|MultipleOutputs|FileSinkOperator/i;

export const outputBuffersExceedHeap: DiagnosisRule = {
  explain({ context, incident, taskHeapError: error }) {
    if (!error) return null;
    const operators = context.evidence.operators?.[error.kind];
    const hasWriters = !error.hasStack && operators?.writers && !operators.mapJoin;
    if (!hasWriters && !hasFrame(incident, WRITING)) return null;
    const doing = hasWriters
      ? "With no stack trace it is not certain, but it writes columnar files"
      : "It was writing output";
    return prescribeMoreHeap(context, error, {
      cause: "output-buffers-exceed-heap",
      certainty: hasWriters ? "possible" : "likely",
      detail: `${doing}, and each open file buffers a row group or a stripe.`,
      steps: ["Or keep fewer files open, by sorting on the partition key, or lower the row group or stripe size."],
    });
  },
};
