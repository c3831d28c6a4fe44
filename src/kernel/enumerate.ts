/**
 * What TypeScript makes of an enum that counts from 0: each name's number, and each number's name. rollup.config.js
 * puts a call of this in place of each such enum in assembly/abi.
 */
export function enumerate(names: readonly string[]): object {
  // V8 would make a hash table, which is slower to read, of an object that got its names one by one in a loop.
  return { ...names, ...Object.fromEntries(names.map((name, index) => [name, index])) };
}
