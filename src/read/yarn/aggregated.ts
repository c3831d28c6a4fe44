// The output of `yarn logs`: every file of every container, one after another under headings.

import type { Content } from "../io/content.ts";

/** `Container: container_1700000000000_0042_01_000002 on worker-1_45454` or `LogType:syslog` */
const HEADING = /^(?:Container: (container_\w{1,60}) on .*|LogType: ?(\S{1,200}).*)\n/gm;
/**
 * Between a file's heading and its first line. Hadoop 2 and 3 spell these differently.
 * `LogLength:4096` and then `LogContents:`
 */
const PREAMBLE = /^(?:Log ?(?:Upload Time|LastModifiedTime|Length):.*\n)*Log ?Contents:.*\n?/;

export const isAggregated = (text: string): boolean => /^LogType: ?\S+.*\nLog ?\w[\w ]{0,30}:/m.test(text);

/** The files within, named as if they lay in a folder for each container. */
export function splitAggregated(content: Content): Content[] {
  const { name, text } = content;
  const headings = [...text.matchAll(HEADING)];
  let container = "";
  return headings.flatMap(({ 0: heading, 1: containerId, 2: type, index }, at) => {
    container = containerId ?? container;
    if (!type) return [];
    const section = text.slice(index + heading.length, headings[at + 1]?.index).replace(PREAMBLE, "");
    // A History Server heads a single file in the same way.
    const path = `/${container}/${type}`;
    const end = section.lastIndexOf("End of LogType:");
    return {
      ...content,
      name: name.endsWith(path) ? name : name + path,
      text: end < 0 ? section : section.slice(0, end),
      cutShort: false,
    };
  });
}
