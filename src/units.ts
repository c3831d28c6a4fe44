/** In bytes. Throughout, MB means MiB. */
export const MB = 2 ** 20;
