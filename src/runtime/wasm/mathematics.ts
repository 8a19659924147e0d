import type { MathFunction } from "#ir/loops/kernel.ts";

/** JavaScript's function for one of C's. */
export function mathematicsOf(name: MathFunction): (x: number, y: number) => number {
  return name === "fmod" ? fmod : name === "pow" ? pow : Math[name];
}

function fmod(x: number, y: number): number {
  return x % y;
}

function pow(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}
