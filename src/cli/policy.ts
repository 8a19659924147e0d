/** The page may load nothing from another origin, and may compile WebAssembly but never JavaScript. */
export const CONTENT_SECURITY_POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:";

/** Cross-origin isolation gives the page precise timers and a process of its own. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
} as const;

/** What to serve the built page with. The policy is repeated here because a meta tag does not bind a worker. */
export const PAGE_HEADERS = {
  ...ISOLATION_HEADERS,
  "Content-Security-Policy": CONTENT_SECURITY_POLICY,
} as const;
