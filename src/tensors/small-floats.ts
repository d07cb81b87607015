// Floating-point types that JavaScript lacks, as tables of the values of their bits. With
// @petamoriken/float16, which the tests compare against, 100 MB took a minute to read.

interface Format {
  exponentBits: number;
  fractionBits: number;
  bias: number;
  /** Which bits mean NaN. Only `ieee` has infinities. */
  nan: 'ieee' | 'all-ones' | 'minus-zero' | 'none';
  /** No sign and no zero. */
  isPowerOfTwo?: boolean;
}

const formats: Record<string, Format | undefined> = {
  float16: { exponentBits: 5, fractionBits: 10, bias: 15, nan: 'ieee' },
  bfloat16: { exponentBits: 8, fractionBits: 7, bias: 127, nan: 'ieee' },
  float8e4m3fn: { exponentBits: 4, fractionBits: 3, bias: 7, nan: 'all-ones' },
  float8e4m3fnuz: { exponentBits: 4, fractionBits: 3, bias: 8, nan: 'minus-zero' },
  float8e5m2: { exponentBits: 5, fractionBits: 2, bias: 15, nan: 'ieee' },
  float8e5m2fnuz: { exponentBits: 5, fractionBits: 2, bias: 16, nan: 'minus-zero' },
  float8e8m0: { exponentBits: 8, fractionBits: 0, bias: 127, nan: 'all-ones', isPowerOfTwo: true },
  float4e2m1: { exponentBits: 2, fractionBits: 1, bias: 1, nan: 'none' },
};

export interface SmallFloat {
  decode: (bits: number) => number;
  /** The nearest value's bits, a tie going to the even ones. Undefined if it is out of range. */
  encode: (value: number) => number | undefined;
}

/** The value of bits that have no sign, as if none of them were special. */
function magnitude({ fractionBits, bias, isPowerOfTwo }: Format, bits: number): number {
  const exponent = bits >> fractionBits;
  const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
  return exponent === 0 && !isPowerOfTwo
    ? fraction * 2 ** (1 - bias)
    : (1 + fraction) * 2 ** (exponent - bias);
}

function build(format: Format): SmallFloat {
  const { exponentBits, fractionBits, bias, nan, isPowerOfTwo } = format;
  const sign = 2 ** (exponentBits + fractionBits);
  const infinity = nan === 'ieee' ? sign - 2 ** fractionBits : undefined;
  const finiteCount = infinity ?? (nan === 'all-ones' ? sign - 1 : sign);
  const quietNan = sign - 2 ** (fractionBits - 1);
  const nanBits = { ieee: quietNan, 'all-ones': sign - 1, 'minus-zero': sign, none: undefined }[
    nan
  ];
  // The one value past the largest decides what still rounds down to the largest.
  const steps = Float64Array.from({ length: finiteCount + 1 }, (_, bits) =>
    magnitude(format, bits),
  );

  const stepsPerUnit = Float64Array.from(
    { length: 2 ** exponentBits },
    (_, exponent) => 2 ** (fractionBits + bias - exponent),
  );

  function nearest(size: number): number | undefined {
    const exponent = Math.max(Math.floor(Math.log2(size)) + bias, 1);
    const low =
      ((exponent - 1) << fractionBits) + Math.floor(size * (stepsPerUnit[exponent] ?? Infinity));
    if (low >= finiteCount) return undefined;
    const high = low + 1;
    const halfway = ((steps[low] ?? 0) + (steps[high] ?? 0)) / 2;
    const bits = size < halfway || (size === halfway && low % 2 === 0) ? low : high;
    return bits < finiteCount ? bits : undefined;
  }

  return {
    decode(bits) {
      if (bits === nanBits) return NaN;
      const rest = bits & (sign - 1);
      const size = rest < finiteCount ? (steps[rest] ?? 0) : rest === infinity ? Infinity : NaN;
      return bits < sign ? size : -size;
    },
    encode(value) {
      if (Number.isNaN(value)) return nanBits;
      if (isPowerOfTwo) return value > 0 && value < Infinity ? nearest(value) : undefined;
      const bits = Number.isFinite(value) ? nearest(Math.abs(value)) : infinity;
      if (bits === undefined || (bits === 0 && nan === 'minus-zero')) return bits;
      return value < 0 || Object.is(value, -0) ? bits + sign : bits;
    },
  };
}

const built = new Map<string, SmallFloat>();

/** Undefined for any other type. */
export function smallFloat(type: string): SmallFloat | undefined {
  const format = formats[type];
  if (format && !built.has(type)) built.set(type, build(format));
  return built.get(type);
}
