/** In bytes. Throughout, MB means MiB. */
export const MB = 2 ** 20;

export const inMB = (sizeMB: number): string => `${Math.ceil(sizeMB).toLocaleString("en-US")} MB`;
