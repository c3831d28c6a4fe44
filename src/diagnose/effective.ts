// Which settings decide each JVM, and which have no effect.
import { readJvmOptions } from "../config/jvm-options.ts";
import { describeOrigin, isListedDefault } from "../config/origin.ts";
import { CLUSTER, JOB, propertyNamed } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import type { EffectiveSetting } from "../model/settings.ts";
import type { DiagnosisContext } from "./context.ts";
import { listRoles, resolveJvm } from "./jvms.ts";

/** Each JVM's heap and container, and the sort buffer, with their origins. */
export function listEffective(context: DiagnosisContext): Record<string, EffectiveSetting> {
  const { config, hadoop } = context;
  const effective: Record<string, EffectiveSetting> = {};
  for (const role of listRoles(context)) {
    const { xmxMB, containerMB } = resolveJvm(context, role);
    const heap = role === "am" ? config.masterXmxMB : config[role].xmxMB;
    const request = role === "am" ? config.masterMB : config[role].memoryMB;
    const unstated =
      hadoop === 3 && role !== "am" ? "derived from the container" : "the JVM's default, a quarter of the node";
    effective[`${role}XmxMB`] = { value: xmxMB, origin: heap.value === null ? unstated : describeOrigin(heap.origin) };
    if (hadoop === 1) continue;
    const origin =
      request.value === null && heap.value !== null ? "derived from the heap" : describeOrigin(request.origin);
    const rounded = request.value !== null && request.value !== containerMB;
    effective[`${role}ContainerMB`] = {
      value: containerMB,
      origin: rounded ? `${origin}, as the scheduler rounds it` : origin,
    };
  }
  if (context.job.shuffle.partitions > 0)
    effective.sortMB = { value: config.sortMB.value, origin: describeOrigin(config.sortMB.origin) };
  return effective;
}

/** Two names of one property in one file or on one command line, with different values. */
function aliasClashes({ evidence, hadoop, layers }: DiagnosisContext): string[] {
  return evidence.layers.flatMap((records) =>
    records.flatMap((record) => {
      const property = propertyNamed(record.name);
      if (!property || hadoop === 1 || isListedDefault(record)) return [];
      const { origin, value } = layers.text(property);
      const winner = records.findLast(({ name }) => name !== record.name && name === origin.property);
      const clash =
        winner?.origin === record.origin && value?.trim() !== record.value.trim() && record.source === winner.source;
      return clash ? `${record.name}=${record.value} is overridden by its other name, ${describeOrigin(origin)}.` : [];
    }),
  );
}

/** Shared options that ask for more than the tasks' own, which replace them. A smaller heap there is only a leftover. */
function hiddenOptions(context: DiagnosisContext): string[] {
  const shared = context.layers.text(JOB.childOptions);
  const sharedMB = shared.explicit ? readJvmOptions([{ ...shared, value: shared.value ?? "" }]).xmxMB.value : null;
  return listRoles(context).flatMap((role) => {
    const taskOptions = context.layers.text(JVM_PROPERTIES[role].options);
    const hidden =
      role !== "am" && taskOptions.value !== null && (sharedMB ?? 0) > (context.config[role].xmxMB.value ?? Infinity);
    const bothHidden = context.layers.text(JVM_PROPERTIES[role === "map" ? "reduce" : "map"].options).value !== null;
    return hidden && bothHidden
      ? `The -Xmx of ${describeOrigin(shared.origin)} is ignored, because ${describeOrigin(taskOptions.origin)} replaces those options.`
      : [];
  });
}

/** The settings that have no effect, one sentence each. */
export function listIgnored(context: DiagnosisContext): string[] {
  const clusterNames = Object.values(CLUSTER).map((property) => property.name);
  const { run } = context.evidence;
  // Pig copies the site's properties into each job, and so marks them all as set by the program.
  const inJob = (run && run.engine !== "pig" ? run.properties : []).filter(
    ({ name, source }) => clusterNames.includes(name) && /^(?:from command line|programm?atically)/.test(source ?? ""),
  );
  return [
    ...new Set([
      ...context.config.notes,
      ...aliasClashes(context),
      ...hiddenOptions(context),
      ...inJob.map(({ name }) => `${name} does nothing in a job: YARN reads it from its own yarn-site.xml.`),
    ]),
  ];
}
