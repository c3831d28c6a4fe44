import { APPS, PLATFORMS, type AppName, type DataSize, type PlatformName } from "./apps.ts";

/** One configuration of one application. */
export interface Spec {
  app: AppName;
  platform: PlatformName;
  data: DataSize;
  /** The job's whole input. Above the data file's size, reducers fetch the same map outputs again. */
  inputMB: number;
  splitMB: number;
  sortMB: number;
  reducers: number;
  xmxMB: number;
  xms: "unset" | "xmx";
  containerMB?: number;
  /** Further Hadoop properties. */
  properties?: Record<string, string>;
}

export const GC_LOG_FLAGS = {
  8: "-Xloggc:<LOG_DIR>/gc.log -XX:+PrintGCDetails -XX:+PrintGCTimeStamps -XX:+PrintGCDateStamps",
  17: "-Xlog:gc*:file=<LOG_DIR>/gc.log:time,uptime,level,tags",
};

export function javaOptions(spec: Spec, logged = true): string {
  const { jdk, collector } = PLATFORMS[spec.platform];
  return [
    `-Xmx${spec.xmxMB}m`,
    ...(spec.xms === "xmx" ? [`-Xms${spec.xmxMB}m`] : []),
    ...(collector === "serial" ? ["-XX:+UseSerialGC"] : []),
    ...(logged ? [GC_LOG_FLAGS[jdk]] : []),
  ].join(" ");
}

/** The job's properties, apart from its paths. */
export function jobProperties(spec: Spec): Record<string, string> {
  const splitBytes = String(Math.ceil(spec.splitMB * 2 ** 20));
  const container = spec.containerMB && {
    "mapreduce.map.memory.mb": String(spec.containerMB),
    "mapreduce.reduce.memory.mb": String(spec.containerMB),
  };
  return {
    "mapreduce.job.name": spec.app,
    ...APPS[spec.app].properties,
    "mapreduce.input.fileinputformat.split.minsize": splitBytes,
    "mapreduce.input.fileinputformat.split.maxsize": splitBytes,
    "fs.local.block.size": splitBytes,
    "mapreduce.task.io.sort.mb": String(spec.sortMB),
    "mapreduce.job.reduces": String(spec.reducers),
    "mapreduce.map.java.opts": javaOptions(spec),
    "mapreduce.reduce.java.opts": javaOptions(spec),
    ...container,
    ...spec.properties,
  };
}

export function configurationXml(properties: Record<string, string>): string {
  const escape = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const rows = Object.entries(properties).map(
    ([name, value]) => `  <property><name>${name}</name><value>${escape(value)}</value></property>\n`,
  );
  return `<?xml version="1.0"?>\n<configuration>\n${rows.join("")}</configuration>\n`;
}
