export const layer = (properties: Record<string, string>, fields = {}) =>
  Object.entries(properties).map(([name, value]) => ({ name, value, origin: "job.xml", ...fields }));
