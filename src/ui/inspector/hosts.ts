const HOST_COLOURS = 8;

/** The colour of a host, by its position in an evaluation's `hosts`. */
export function hostColour(position: number): string {
  return `var(--host-${position % HOST_COLOURS})`;
}
