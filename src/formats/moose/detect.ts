/** A comment, `name = Operator:` or `name = Operator{`, or a line that ends in a placement. None is Python. */
const OPENING = /^\s*(?:\/\/|\w+ *= *\w+ *[{:]|[^\n#"']{0,400}\) *@(?:Host|Replicated|Mirrored3|Additive)\()/;

/** Whether a cell holds a computation in Moose's text format. Only its first line counts. */
export function isMooseText(source: string): boolean {
  return OPENING.test(source);
}
