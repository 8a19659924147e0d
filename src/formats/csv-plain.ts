/** The quick way through a table of plain decimal numbers: one pass, and no string for a cell. */
import type { Task } from "#ir/task.ts";

export interface PlainLayout {
  /** One character, or `null` for runs of spaces and tabs. */
  readonly delimiter: string | null;
  readonly columns: readonly number[];
  /** How many cells each line must have, if not only enough for the columns. */
  readonly width?: number;
  /** Whether the numbers must be written as integers. */
  readonly isWhole: boolean;
  /** Whether a blank cell is NaN, which no integer can be. */
  readonly allowsBlanks?: boolean;
}

const [TAB, NEWLINE, SPACE, HASH, PLUS, MINUS, POINT, ZERO, LETTER_E] = [..."\t\n #+-.0e"].map((character) =>
  character.charCodeAt(0),
);
const LOWER_CASE = 32;
/** With at most this many digits, the mantissa and the power of ten are exact, and so their quotient is rounded once. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
/** Characters between pauses. */
const STRETCH = 2 ** 17;

class Scanner {
  readonly numbers: Float64Array;
  written = 0;
  at = 0;
  private readonly divider: number;
  /** For each cell up to the last that is wanted, its place in a row of the result, or -1. */
  private readonly places: Int32Array;

  /** The text ends with a line's end. */
  constructor(
    private readonly text: string,
    private readonly layout: PlainLayout,
  ) {
    const { delimiter, columns } = layout;
    this.divider = delimiter === null ? -1 : delimiter.charCodeAt(0);
    this.places = new Int32Array(columns.reduce((last, column) => Math.max(last, column)) + 1).fill(-1);
    for (const [place, column] of columns.entries()) this.places[column] = place;
    let lines = 0;
    for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1) lines++;
    this.numbers = new Float64Array(Math.min(lines * columns.length, text.length + columns.length));
  }

  /** Reads the lines that begin before `end`, and says whether they were all plain. */
  lines(end: number): boolean {
    while (this.at < end) {
      const code = this.skipPadding();
      if (code !== NEWLINE && code !== HASH && !this.row()) return false;
      this.at = this.text.indexOf("\n", this.at) + 1;
    }
    return true;
  }

  private row(): boolean {
    const { places, divider, layout } = this;
    let [cells, isFilled] = [0, false];
    for (;;) {
      const start = this.at;
      if (cells >= places.length || places[cells] < 0) this.skipCell();
      else if (!this.number(this.written + places[cells])) return false;
      isFilled ||= this.at > start;
      cells++;
      const end = this.at;
      const code = this.skipPadding();
      if (code === NEWLINE || code === HASH) break;
      if (code === divider) this.at++;
      else if (divider >= 0 || this.at === end) return false;
      this.skipPadding();
    }
    this.written += layout.columns.length;
    return isFilled && cells >= places.length && cells === (layout.width ?? cells);
  }

  /** Gives the character that it stops at. */
  private skipPadding(): number {
    for (; ; this.at++) {
      const code = this.text.charCodeAt(this.at);
      if ((code !== SPACE && code !== TAB) || code === this.divider) return code;
    }
  }

  private skipCell(): void {
    for (const { text, divider } = this; ; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code === divider || code === NEWLINE || code === HASH) return;
      // Any other kind of space is for the general reader to judge.
      if (divider < 0 && (code <= SPACE || code > 126)) return;
    }
  }

  private number(place: number): boolean {
    const { text, numbers, layout, at: start } = this;
    const sign = text.charCodeAt(start);
    const first = sign === MINUS || sign === PLUS ? start + 1 : start;
    let at = first;
    let point = -1;
    let mantissa = 0;
    for (; ; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) mantissa = 10 * mantissa + (code - ZERO);
      else if (code === POINT && point < 0) point = at;
      else break;
    }
    const digits = at - first - (point < 0 ? 0 : 1);
    if (digits === 0) {
      numbers[place] = NaN;
      return at === start && layout.allowsBlanks === true && !layout.isWhole;
    }
    if (digits > EXACT_DIGITS || (text.charCodeAt(at) | LOWER_CASE) === LETTER_E) {
      this.at = at;
      this.skipCell();
      numbers[place] = Number(text.slice(start, this.at));
      return !layout.isWhole && !Number.isNaN(numbers[place]);
    }
    this.at = at;
    const size = point < 0 ? mantissa : mantissa / POWERS_OF_TEN[at - point - 1];
    numbers[place] = sign === MINUS ? -size : size;
    return point < 0 || !layout.isWhole;
  }
}

/**
 * The columns' numbers, row by row. Lines end in `\n`, and `#` begins a comment. It gives `undefined` for anything
 * else, right or wrong, which a reader that can explain it should then take from the start.
 */
export function* readPlainNumbers(text: string, layout: PlainLayout): Task<Float64Array | undefined> {
  const { columns } = layout;
  const areDistinct = columns.length > 0 && new Set(columns).size === columns.length;
  if (!areDistinct || columns.some((column) => column < 0 || column > text.length)) return undefined;
  const scanner = new Scanner(text.endsWith("\n") ? text : `${text}\n`, layout);
  for (; scanner.at < text.length; yield) {
    if (!scanner.lines(Math.min(scanner.at + STRETCH, text.length))) return undefined;
  }
  return scanner.written > 0 ? scanner.numbers.subarray(0, scanner.written) : undefined;
}
