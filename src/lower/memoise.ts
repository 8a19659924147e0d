/** For circuits and tables, which depend only on a few small numbers and outlive every edit. */
export function memoise<Parameters extends readonly (string | number)[], Result>(
  make: (...parameters: Parameters) => Result,
): (...parameters: Parameters) => Result {
  const results = new Map<string, Result>();
  return (...parameters) => {
    const key = parameters.join();
    if (!results.has(key)) results.set(key, make(...parameters));
    return results.get(key) as Result;
  };
}
