/** Where an op runs. Within one graph, a name means one placement. */
export interface Placement {
  /** `replicated` keeps values secret-shared among its hosts; `mirrored` keeps a clear copy on each. */
  readonly kind: "host" | "replicated" | "mirrored";
  readonly name: string;
  /** The names of its hosts; a host placement lists itself. */
  readonly hosts: readonly string[];
}

export function hostPlacement(name: string): Placement {
  return { kind: "host", name, hosts: [name] };
}
