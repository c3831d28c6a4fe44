// A MapReduce job: a graph of two vertices and the shuffle between them.
import { describeDag, type VertexDescription } from "../../kernel/describe.ts";
import {
  changeVertex,
  type Cluster,
  type Dag,
  type Edge,
  type FileInput,
  type FileOutput,
  type Process,
  type Processor,
  type ShuffleInput,
  type SortedOutput,
  type Vertex,
  type VertexChange,
} from "../../model/dag.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";

export interface MapReduceJob {
  cluster: Cluster;
  map: Vertex<FileInput, SortedOutput>;
  /** Its `partitions` are the reducers. A map-only job has none. */
  shuffle: Edge;
  reduce: Vertex<ShuffleInput, FileOutput>;
}

export interface JobChange {
  cluster?: Partial<Cluster>;
  map?: VertexChange<MapReduceJob["map"]>;
  shuffle?: Partial<Edge>;
  reduce?: VertexChange<MapReduceJob["reduce"]>;
}

export type JobDescription = Record<TaskKind, VertexDescription>;

export const toDag = ({ cluster, map, shuffle, reduce }: MapReduceJob): Dag => ({
  cluster,
  vertices: [map, reduce],
  edges: [shuffle],
});

/** A kind's index among the vertices of `toDag`. */
export const vertexIndex = (kind: TaskKind): number => TASK_KINDS.indexOf(kind);

export function describeJob(job: MapReduceJob): JobDescription {
  const [map, reduce] = describeDag(toDag(job));
  return { map: map!, reduce: reduce! };
}

export function changeJob(job: MapReduceJob, change: JobChange): MapReduceJob {
  return {
    cluster: { ...job.cluster, ...change.cluster },
    map: changeVertex(job.map, change.map),
    shuffle: { ...job.shuffle, ...change.shuffle },
    reduce: changeVertex(job.reduce, change.reduce),
  };
}

export const changeProcess = (job: MapReduceJob, kind: TaskKind, process: Partial<Process>): MapReduceJob =>
  changeJob(job, { [kind]: { process } });

export const changeProcessor = (job: MapReduceJob, kind: TaskKind, processor: Partial<Processor>): MapReduceJob =>
  changeJob(job, { [kind]: { processor } });
