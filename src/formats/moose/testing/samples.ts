// Small files in Moose's text that between them use every operator. Each has what it must print.

const TYPES = {
  F: "HostFloat64Tensor",
  R: "HostRing128Tensor",
  r: "HostRing64Tensor",
  B: "HostBitTensor",
  S: "HostShape",
  K: "HostPrfKey",
  D: "HostSeed",
  U: "HostUnit",
  Z: "HostString",
  T: "Tensor<Float64>",
  X: "Tensor<Fixed128(14, 23)>",
  W: "Tensor<Fixed128(24, 40)>",
  AK: "AesKey",
  AT: "AesTensor",
  TB: "Tensor<Bool>",
  TU: "Tensor<Unknown>",
  HX: "HostFixed128Tensor",
  RX: "ReplicatedFixed128Tensor",
  RR: "ReplicatedRing128Tensor",
  Rr: "ReplicatedRing64Tensor",
  RB: "ReplicatedBitTensor",
  RA: "ReplicatedBitArray128",
  AR: "AdditiveRing128Tensor",
  MF: "Mirrored3Float64",
};

const PLACEMENTS = { rep: "@Replicated(a, b, c)", mir: "@Mirrored3(a, b, c)", adt: "@Additive(a, b)" };

/**
 * Writes signatures out. A line is `name:TYPE = Operator{attributes} operands… @placement`, with the short
 * names above. A name that begins with `!` is also an output on the host `a`.
 */
export function moose(shorthand: string): string {
  const types = new Map<string, string>();
  const lines = shorthand.trim().split("\n");
  return lines
    .flatMap((line) => {
      const [, isOutput, name, short, call, rest, where = "a"] =
        /^\s*(!?)(\w+):(\w+) = (\w+(?:\{.*\})?)([\w ]*)(?:@(\w+))?$/.exec(line);
      const operands = rest.match(/\w+/g) ?? [];
      const type = TYPES[short];
      types.set(name, type);
      const given = operands.map((operand) => types.get(operand));
      const signature = /^(?:AddN|Concat|Maximum)/.test(call) ? `[${given[0]}]` : `(${given.join(", ")})`;
      const op = `${name} = ${call}: ${signature} -> ${type} (${operands.join(", ")}) ${PLACEMENTS[where] ?? `@Host(${where})`}\n`;
      return isOutput
        ? [op, `out_${name} = Output{tag = "${name}"}: (${type}) -> ${type} (${name}) @Host(a)\n`]
        : [op];
    })
    .join("");
}

const MINUS = (value: number) => (1n << 128n) - BigInt(value);
const SCALE = (exponent: number) => `scaling_base = 2, scaling_exp = ${exponent}`;

/** `onMoose` is false where Moose cannot read the file, or cannot run it from a file. */
export const SAMPLES = [
  {
    name: "floats on a host",
    text: moose(`
      x:F = Constant{value = HostFloat64Tensor([[1.0, 2.0], [-4.0, 0.0]])}
      v:F = Constant{value = HostFloat64Tensor([4.0, 1.0, 16.0])}
      s:S = Shape x
      one:F = Ones s
      zero:F = Zeros s
      !abs:F = Abs x
      !total:F = AddN x one zero
      !quotient:F = Div x one
      !product:F = Dot x x
      !inverse:F = Inverse x
      !exp:F = Exp zero
      !log:F = Log one
      !log2:F = Log2 v
      !root:F = Sqrt v
      !relu:F = Relu x
      !sigmoid:F = Sigmoid zero
      !softmax:F = Softmax{axis = 1, upmost_index = 2} one
      !largest:F = Maximum x one
      !mean:F = Mean{} v
      !sum:F = Sum{axis = 0} x
      less:B = Less x one
      !chosen:F = Mux less x one
      !greater:B = Greater x one
      !diagonal:F = Diag x
      !flipped:F = Transpose x
      !column:F = AtLeast2D{to_column_vector = true} v
      !wide:F = ExpandDims{axis = [0, 2]} v
      !narrow:F = Squeeze{} wide
      !row:F = IndexAxis{axis = 0, index = 1} x
      !joined:F = Concat{axis = 0} v row
      !cut:F = Slice{slice = {start = 1, end = 4, step = -2}} joined
      four:S = Constant{value = HostShape([4])}
      !flat:F = Reshape x four
      mask:B = Constant{value = HostBitTensor([1, 0, 1])}
      !kept:F = Select{axis = 0} mask v
      !moved:F = Identity v @b
    `),
    results: {
      abs: [
        [1, 2],
        [4, 0],
      ],
      total: [
        [2, 3],
        [-3, 1],
      ],
      quotient: [
        [1, 2],
        [-4, 0],
      ],
      product: [
        [-7, 2],
        [-4, -8],
      ],
      inverse: [
        [0, -0.25],
        [0.5, 0.125],
      ],
      exp: [
        [1, 1],
        [1, 1],
      ],
      log: [
        [0, 0],
        [0, 0],
      ],
      log2: [2, 0, 4],
      root: [2, 1, 4],
      relu: [
        [1, 2],
        [0, 0],
      ],
      sigmoid: [
        [0.5, 0.5],
        [0.5, 0.5],
      ],
      softmax: [
        [0.5, 0.5],
        [0.5, 0.5],
      ],
      largest: [
        [1, 2],
        [1, 1],
      ],
      mean: 7,
      sum: [-3, 2],
      chosen: [
        [1, 1],
        [-4, 0],
      ],
      greater: [
        [0, 1],
        [0, 0],
      ],
      diagonal: [1, 0],
      flipped: [
        [1, -4],
        [2, 0],
      ],
      column: [[4], [1], [16]],
      wide: [[[4], [1], [16]]],
      narrow: [4, 1, 16],
      row: [-4, 0],
      joined: [4, 1, 16, -4, 0],
      cut: [-4, 1],
      flat: [1, 2, -4, 0],
      kept: [4, 16],
      moved: [4, 1, 16],
    },
  },
  {
    name: "words and bits on a host",
    text: moose(`
      x:R = Constant{value = HostRing128Tensor([6, ${MINUS(3)}])}
      s:S = Shape x
      five:R = Fill{value = Ring128(5)} s
      !negated:R = Neg x
      !masked:R = And x five
      !top:R = Shr{amount = 126} x
      !same:R = Shl{amount = 128} five
      !doubled:R = Shl{amount = 1} five
      sign:R = Sign x
      !signs:F = RingFixedpointDecode{${SCALE(0)}} sign
      !second:B = BitExtract{bit_idx = 1} x
      !injected:R = RingInject{bit_idx = 4} second
      bits:B = BitDecompose x
      shifted:B = ShlDim{amount = 2, bit_length = 128} bits
      !third:B = IndexAxis{axis = 0, index = 3} shifted
      !not:B = Neg third
      !xor:B = Xor third not
      !or:B = Or third third
      !below:B = Less x five
      !place:r = RingFixedpointArgmax{axis = 0, upmost_index = 2} x
      mean:R = RingFixedpointMean{${SCALE(4)}} x
      !average:F = RingFixedpointDecode{${SCALE(4)}} mean
      f:F = Constant{value = HostFloat64Tensor([1.99, -1.99])}
      cut:R = RingFixedpointEncode{${SCALE(1)}} f
      !towardsZero:F = RingFixedpointDecode{${SCALE(1)}} cut
      square:S = Constant{value = HostShape([2, 2])}
      !stretched:R = Broadcast square five
      !low:r = Cast five
    `),
    results: {
      negated: [Number(MINUS(6)), 3],
      masked: [4, 5],
      top: [0, 3],
      same: [5, 5],
      doubled: [10, 10],
      signs: [1, -1],
      second: [1, 0],
      injected: [16, 0],
      third: [1, 0],
      not: [0, 1],
      xor: [1, 1],
      or: [1, 0],
      below: [0, 1],
      place: 0,
      average: 1.5,
      towardsZero: [1.5, -1.5],
      stretched: [
        [5, 5],
        [5, 5],
      ],
      low: [5, 5],
    },
  },
  {
    name: "masks that two hosts draw alike",
    text: moose(`
      x:R = Constant{value = HostRing128Tensor([7, 8])} @b
      key:K = PrfKeyGen @b
      sent:U = Send{rendezvous_key = 01, receiver = "a"} key @b
      got:K = Receive{rendezvous_key = 01, sender = "b"}
      s:S = Shape x @b
      mine:D = DeriveSeed{sync_key = [1, 2]} key @b
      yours:D = DeriveSeed{sync_key = 0102} got
      pad:R = SampleSeeded{} s mine @b
      again:R = SampleSeeded{} s yours
      hidden:R = Add x pad @b
      !clear:R = Sub hidden again
      coin:R = Sample{max_value = 1} s
      square:R = Mul coin coin
      !none:R = Sub square coin
    `),
    results: { clear: [7, 8], none: [0, 0] },
  },
  {
    name: "protocol ops on secret words",
    compiles: true,
    text: moose(`
      x:R = Constant{value = HostRing128Tensor([[48, 0], [${MINUS(32)}, 16]])} @b
      s:RR = Share x @rep
      top:RB = Msb s @rep
      !negative:B = Reveal top
      bits:RA = BitDecompose s @rep
      fifth:RB = Index{index = 5} bits @rep
      !bit:B = Reveal fifth
      zero:RB = EqualZero bits @rep
      !isZero:B = Reveal zero
      whole:RR = BitCompose bits @rep
      square:RR = Mul whole s @rep
      !squares:R = Reveal square
      t:RR = TruncPr{amount = 4} s @rep
      tr:R = Reveal t
      !truncated:F = RingFixedpointDecode{${SCALE(0)}} tr
      twice:RR = Shl{amount = 1} s @rep
      same:RB = Equal s twice @rep
      !equal:B = Reveal same
      lower:RB = Less s twice @rep
      picked:RR = Mux lower twice s @rep
      d:RR = Diag picked @rep
      !diagonal:R = Reveal d
      i:RR = RingInject{bit_idx = 3} top @rep
      !eights:R = Reveal i
      half:Rr = Cast square @rep
      !halves:r = Reveal half
    `),
    results: {
      negative: [
        [0, 0],
        [1, 0],
      ],
      bit: [
        [1, 0],
        [1, 0],
      ],
      isZero: [
        [0, 1],
        [0, 0],
      ],
      squares: [
        [2304, 0],
        [1024, 256],
      ],
      truncated: [
        [3, 0],
        [-2, 1],
      ],
      equal: [
        [0, 1],
        [0, 0],
      ],
      diagonal: [96, 32],
      eights: [
        [0, 0],
        [8, 0],
      ],
      halves: [
        [2304, 0],
        [1024, 256],
      ],
    },
  },
  {
    name: "fixed point below the logical level",
    compiles: true,
    text: moose(`
      f:F = Constant{value = HostFloat64Tensor([1.5, -2.0])} @b
      m:MF = Mirror f @mir
      !back:F = Demirror m
      x:HX = FixedpointEncode{fractional_precision = 23, integral_precision = 14} f @b
      s:RX = Share x @rep
      p:RX = Mul s s @rep
      t:RX = TruncPr{amount = 23} p @rep
      tr:HX = Reveal t
      !squares:F = FixedpointDecode{fractional_precision = 23} tr
      e:RX = Pow2 t @rep
      er:HX = Reveal e
      !powers:F = FixedpointDecode{fractional_precision = 23} er
    `),
    results: { back: [1.5, -2], squares: [2.25, 4], powers: [2 ** 2.25, 16] },
  },
  {
    name: "logical ops, with a type that is left to inference",
    compiles: true,
    text: moose(`
      f:T = Constant{value = HostFloat64Tensor([1.5, 7.0, -2.0])} @b
      x:X = Cast f @b
      best:TU = Argmax{axis = 0, upmost_index = 3} x @rep
      known:TU = Identity best
      !place:T = Cast known
    `),
    results: { place: 1 },
  },
  {
    name: "additive sharing",
    onMoose: false,
    text: moose(`
      x:R = Constant{value = HostRing128Tensor([3, 4])} @c
      ten:R = Constant{value = HostRing128Tensor([10, 10])}
      s:RR = Share x @rep
      p:AR = RepToAdt s @adt
      shape:S = Shape ten
      one:AR = Fill{value = Ring128(1)} shape @adt
      q:AR = Add p one @adt
      u:AR = Mul q ten @adt
      v:AR = Shl{amount = 1} u @adt
      w:AR = Sub ten p @adt
      !rest:R = Reveal w
      back:RR = AdtToRep v @rep
      !scaled:R = Reveal back
    `),
    results: { rest: [7, 6], scaled: [80, 100] },
  },
];

/** Nested lists as a shape and its elements. */
export function flattened(results: Record<string, unknown>) {
  const shapeOf = (value) => (Array.isArray(value) ? [value.length, ...shapeOf(value[0])] : []);
  return Object.fromEntries(
    Object.entries(results).map(([tag, value]) => [tag, { shape: shapeOf(value), values: [value].flat(9) }]),
  );
}
