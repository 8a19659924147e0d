// What every kernel may import, on any thread.
import type { Entry } from "../threads/board.ts";

function fmod(x: number, y: number): number {
  return x % y;
}

function pow(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

const MATHEMATICS: WebAssembly.ModuleImports = Object.create(Math, {
  fmod: { value: fmod },
  pow: { value: pow },
});

export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  services: WebAssembly.ModuleImports = {},
): Entry {
  const imports = { env: { ...services, memory }, math: MATHEMATICS };
  return new WebAssembly.Instance(module, imports).exports.main as Entry;
}
