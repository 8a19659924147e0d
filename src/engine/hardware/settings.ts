/** What the user has chosen for estimates and exports. What is missing is as the source says, or the default. */
export interface HardwareSettings {
  readonly board?: string;
  readonly tool?: string;
  /** The lanes of a host's busiest engine. By default, 1. */
  readonly parallelism?: number;
}
