// Other engines that run on YARN. Their containers die with the same words as MapReduce's, but are sized otherwise.

export type Engine = "Tez" | "Spark";

const MARKS: [Engine, RegExp][] = [
  ["Tez", /\borg\.apache\.tez\.|\bexec\.tez\.\w|\bVertex failed\b|\bvertex_\d{13}_|\|tez\.\w+\||\bTez(?:Child|Task)\b/],
  [
    "Spark",
    /\borg\.apache\.spark\.|\bspark\.(?:yarn\.)?(?:executor|driver)\.memory|\bExecutorLostFailure\b|\b(?:TaskSetManager|DAGScheduler|SparkContext|YarnAllocator|Yarn\w{0,7}SchedulerBackend|CoarseGrainedExecutorBackend)\b/,
  ],
];

export const engineIn = (text: string): Engine | null => MARKS.find(([, mark]) => mark.test(text))?.[0] ?? null;
