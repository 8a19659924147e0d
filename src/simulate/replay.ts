import type { NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Checkpoint, Simulation } from "./simulation.ts";

export interface ReplayLimits {
  /** What the checkpoints may take between them. */
  readonly maxBytes: number;
  /** The work between two checkpoints, unless copying one would be more. */
  readonly spacing: number;
}

/** The spacing is some 5 to 10 ms of simulation. */
const LIMITS: ReplayLimits = { maxBytes: 256 * 2 ** 20, spacing: 8 * 2 ** 20 };

function bytesOf({ contents: { nodes, lengths, bytes } }: Checkpoint): number {
  return nodes.byteLength + lengths.byteLength + bytes.length;
}

/** Moves a simulation to any position, by running on from the nearest checkpoint before it. One task at a time. */
export class Replay {
  checkpointBytes = 0;
  /** By position. The first is the start, which holds nothing. */
  private readonly checkpoints: Checkpoint[];
  /** Whether a task was abandoned while it ran, perhaps in the middle of an op. */
  private isTorn = false;

  constructor(
    readonly simulation: Simulation,
    private readonly limits = LIMITS,
  ) {
    this.checkpoints = [simulation.checkpoint()];
  }

  /** Afterwards, the simulation has run exactly the nodes before `position`. */
  *seek(position: number): Task<void> {
    const { simulation, limits } = this;
    let latest = this.checkpoints.findLast((each) => each.position <= position) as Checkpoint;
    if (this.isTorn || simulation.position > position || simulation.position < latest.position)
      simulation.restore(latest);
    this.isTorn = true;
    while (simulation.position < position) {
      const since = Math.max(latest.work + Math.max(limits.spacing, simulation.heldBytes), simulation.work);
      yield* simulation.run(position, undefined, since);
      if (simulation.position < position && simulation.heldBytes < limits.maxBytes / 2) latest = this.save();
    }
    this.isTorn = false;
  }

  /** A copy of any node's value, whether it is held now, was freed or is yet to be made. */
  *read(node: NodeId): Task<Tensor> {
    const { simulation } = this;
    if (!this.isTorn && simulation.holds(node)) return simulation.read(node);
    yield* this.seek(node);
    let value: Tensor | undefined;
    this.isTorn = true;
    yield* simulation.run(node + 1, () => {
      value = simulation.read(node);
    });
    this.isTorn = false;
    return value as Tensor;
  }

  dispose(): void {
    this.simulation.dispose();
  }

  private save(): Checkpoint {
    const { checkpoints } = this;
    const saved = this.simulation.checkpoint();
    checkpoints.splice(checkpoints.findLastIndex(({ position }) => position < saved.position) + 1, 0, saved);
    this.checkpointBytes += bytesOf(saved);
    while (this.checkpointBytes > this.limits.maxBytes) this.dropOne(saved);
    return saved;
  }

  /** Users step near where they are, so the gaps between checkpoints may grow with the distance from there. */
  private dropOne(here: Checkpoint): void {
    const { checkpoints } = this;
    let spared = 1;
    let least = Number.POSITIVE_INFINITY;
    for (let index = 1; index < checkpoints.length; index++) {
      const { work } = checkpoints[index];
      const gap = (checkpoints[index + 1]?.work ?? work + this.limits.spacing) - checkpoints[index - 1].work;
      const loss = gap / Math.abs(work - here.work);
      if (loss < least) [spared, least] = [index, loss];
    }
    this.checkpointBytes -= bytesOf(checkpoints.splice(spared, 1)[0]);
  }
}
