// Random graphs: real samples as graphs of one, two or three vertices, with about half of their fields changed.
import fc from "fast-check";
import { toDag } from "../../src/engines/mapreduce/job.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { packDag } from "../../src/kernel/pack.ts";
import { example, pilotG1, pilotParallel, taskSample } from "../fixtures/samples.ts";
import { withFields } from "./run.ts";
import { VALUES, whole } from "./values.ts";

export const SEED = 20_130_826;

const profiles = await Promise.all([
  pilotParallel(),
  pilotG1(),
  example(),
  taskSample("terasort"),
  taskSample("table", "jdk17-serial"),
  taskSample("sidejoin", "jdk17-g1"),
  taskSample("keygroup", "jdk17-g1"),
]);
const prepareAll = (hadoop) => profiles.map((profile) => prepare(profile, { hadoop, input: "36GB" }).job);
const JOBS = { 1: prepareAll(1), 2: prepareAll(2), 3: prepareAll(3) };

export const PILOT_JOB = JOBS[3][0];
export const TERASORT_JOB = JOBS[3][3];

/** A job's map alone, the job, or the job with vertices in between that are shuffled to and sort their output. */
export function chain(job, length) {
  const { cluster, map, shuffle, reduce } = job;
  if (length === 1) return { cluster, vertices: [{ ...map, output: reduce.output }], edges: [] };
  if (length === 2) return toDag(job);
  const middles = Array.from({ length: length - 2 }, (_, at) => ({
    ...reduce,
    name: `middle ${at}`,
    output: map.output,
  }));
  const vertices = [map, ...middles, reduce];
  const edges = vertices.slice(1).map(({ name }, at) => ({ ...shuffle, from: vertices[at].name, to: name }));
  return { cluster, vertices, edges };
}

export const pack = (dag) => ({ packed: packDag(dag), vertices: dag.vertices.length });

const files = fc.array(fc.record({ bytes: whole(1000, 2 ** 36), count: whole(1, 200), splittable: fc.boolean() }), {
  minLength: 1,
  maxLength: 4,
});

/** Hadoop 1 has no containers to check, so the version comes with the sample and its checks. */
const changes = fc
  .record(Object.fromEntries(Object.entries(VALUES).map(([name, value]) => [name, fc.option(value, { freq: 2 })])))
  .map((record) =>
    Object.fromEntries(Object.entries(record).filter(([name, value]) => value !== null && name !== "hadoop")),
  );

/** `fixed` has fields that every vertex gets. */
export function graphs({ lengths = [1, 2, 2, 3], hadoops = [1, 2, 3], fixed = {} } = {}) {
  const parts = {
    sample: fc.nat(profiles.length - 1),
    hadoop: fc.constantFrom(...hadoops),
    length: fc.constantFrom(...lengths),
    files: fc.option(files, { freq: 2 }),
    fields: fc.tuple(changes, changes, changes),
  };
  return fc.noBias(fc.record(parts)).map(({ sample, hadoop, length, files, fields }) => {
    const job = JOBS[hadoop][sample];
    const input = files ? { ...job.map.input, files, bytes: null } : job.map.input;
    const unchecked = hadoop === 1 && { physicalCheck: 0, virtualCheck: 0 };
    const graph = pack(chain({ ...job, map: { ...job.map, input } }, length));
    return withFields(
      graph,
      fields.slice(0, length).map((own) => ({ ...own, ...unchecked, ...fixed })),
    );
  });
}
