/** The build gives each example's files, gzipped and in base64, by their paths in `examples/`. */
declare module "virtual:examples" {
  const files: Record<string, string>;
  export default files;
}
