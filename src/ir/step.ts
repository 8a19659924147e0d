/**
 * A link in the chain of protocol steps that made a physical node, as in `sigmoid › spline › open`.
 * Steps are shared by all logical ops, so a group of nodes is a pair of an origin and a step.
 */
export class Step {
  private readonly children = new Map<string, Step[]>();

  /** The root, with no parent, stands for the logical op itself. */
  constructor(
    readonly name = "",
    readonly parent?: Step,
    /** Tells apart the steps of one name inside one parent. */
    readonly ordinal = 0,
  ) {}

  child(name: string, ordinal: number): Step {
    const namesakes = this.children.get(name) ?? [];
    this.children.set(name, namesakes);
    namesakes[ordinal] ??= new Step(name, this, ordinal);
    return namesakes[ordinal];
  }

  /** From the outermost step down to this one, without the root. */
  chain(): Step[] {
    return this.parent ? [...this.parent.chain(), this] : [];
  }
}
