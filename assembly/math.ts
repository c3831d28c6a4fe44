// Imports from JavaScript's Math, under this file's name. AssemblyScript's own functions would bring 8 kB of tables.

export declare function pow(base: f64, exponent: f64): f64;
export declare function exp(power: f64): f64;
export declare function log(value: f64): f64;
