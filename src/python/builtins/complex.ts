import { asFloat, stringOf } from "../convert.ts";
import { hypotenuse, power } from "../elementary.ts";
import { pyError, valueError } from "../errors.ts";
import { formatFloat, pad } from "../format-spec.ts";
import { hashFloat, hashToInt } from "../hash.ts";
import { implement } from "../native.ts";
import { isNegative, normaliseInt } from "../numbers.ts";
import { floatRepr } from "../text.ts";
import { complexType, NotImplemented, PyComplex, PyFloat, type Value } from "../values.ts";
import { arithmetic, floatOperand, parseFloatText } from "./numbers.ts";

function operand(value: Value): PyComplex | undefined {
  if (value instanceof PyComplex) return value;
  const real = floatOperand(value);
  return real === undefined ? undefined : new PyComplex(real, 0);
}

function multiply(a: PyComplex, b: PyComplex): PyComplex {
  return new PyComplex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
}

/** Smith's method, which avoids needless overflow. */
function divide(a: PyComplex, b: PyComplex): PyComplex {
  if (b.real === 0 && b.imag === 0) throw pyError("ZeroDivisionError", "complex division by zero");
  if (Math.abs(b.real) < Math.abs(b.imag))
    return divide(new PyComplex(a.imag, -a.real), new PyComplex(b.imag, -b.real));
  const ratio = b.imag / b.real;
  const scale = b.real + b.imag * ratio;
  return new PyComplex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale);
}

function raise(base: PyComplex, exponent: PyComplex): PyComplex {
  const one = new PyComplex(1, 0);
  if (exponent.imag === 0 && Number.isInteger(exponent.real) && Math.abs(exponent.real) <= 100) {
    let result = one;
    for (
      let rest = Math.abs(exponent.real), square = base;
      rest > 0;
      rest >>= 1, square = multiply(square, square)
    ) {
      if (rest & 1) result = multiply(result, square);
    }
    return exponent.real < 0 ? divide(one, result) : result;
  }
  const size = Math.hypot(base.real, base.imag);
  if (size === 0 && (exponent.imag !== 0 || exponent.real < 0)) {
    throw pyError("ZeroDivisionError", "0.0 to a negative or complex power");
  }
  if (size === 0) return base;
  const angle = Math.atan2(base.imag, base.real);
  const length = power(size, exponent.real) / Math.exp(angle * exponent.imag);
  const phase = angle * exponent.real + exponent.imag * Math.log(size);
  return new PyComplex(length * Math.cos(phase), length * Math.sin(phase));
}

function complexRepr({ real, imag }: PyComplex): string {
  const part = (value: number): string => floatRepr(value).replace(/\.0$/, "");
  return Object.is(real, 0)
    ? `${part(imag)}j`
    : `(${part(real)}${isNegative(imag) ? "" : "+"}${part(imag)}j)`;
}

function parse(text: string): PyComplex {
  const bare = text.trim().replace(/^\((.*)\)$/, "$1");
  const [, real = bare, imag = "0"] = /^(.*?)((?:^|(?<!e))[+-]?(?:[^+-]|(?<=e)[+-])*)j$/i.exec(bare) ?? [];
  const [x, y] = [real || "0", imag.replace(/^[+-]?$/, "$&1")].map(parseFloatText);
  if (bare === "" || x === undefined || y === undefined)
    throw valueError("complex() arg is a malformed string");
  return new PyComplex(x, y);
}

function construct(real: Value, imag: Value): PyComplex {
  const text = stringOf(real);
  if (text !== undefined) return parse(text);
  const [a, b] = [real, imag].map((part) => operand(part) ?? new PyComplex(asFloat(part), 0));
  return new PyComplex(a.real - b.imag, real instanceof PyComplex ? a.imag + b.real : b.real);
}

implement<PyComplex>(complexType, {
  subclassable: true,
  new: ["real=0, imag=0", construct],
  methods: {
    ...arithmetic<PyComplex>(
      {
        "+": (a, b) => new PyComplex(a.real + b.real, a.imag + b.imag),
        "-": (a, b) => new PyComplex(a.real - b.real, a.imag - b.imag),
        "*": multiply,
        "/": divide,
        "**": raise,
      },
      operand,
    ),
    __eq__(self, other) {
      const right = operand(other);
      return right ? self.real === right.real && self.imag === right.imag : NotImplemented;
    },
    __hash__(self) {
      const [real, imag] = [self.real, self.imag].map((part) => BigInt(hashToInt(hashFloat(part))));
      return normaliseInt(BigInt.asIntN(64, real + 1000003n * imag));
    },
    __neg__: (self) => new PyComplex(-self.real, -self.imag),
    __pos__: (self) => self,
    __abs__: (self) => new PyFloat(hypotenuse([self.real, self.imag])),
    __bool__: (self) => self.real !== 0 || self.imag !== 0,
    __repr__: complexRepr,
    "__format__(specification: str)"(self, specification: string) {
      const [, fill, align = ">", sign = "", width = "0", rest] =
        /^(?:(.)?([<>^]))?([-+ ])?(\d+)?(.*)$/su.exec(specification) as string[];
      const text = rest
        ? `${formatFloat(self.real, sign + rest)}${formatFloat(self.imag, `+${rest}`)}j`
        : complexRepr(self);
      return pad(text, Number(width), align, fill);
    },
    conjugate: (self) => new PyComplex(self.real, -self.imag),
  },
  properties: { real: (self) => new PyFloat(self.real), imag: (self) => new PyFloat(self.imag) },
});
