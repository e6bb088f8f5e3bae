import { Glsl, Op } from "../spirv/enums.js";
import { floatFormat, HALF, hasSignBit, isDenormal, roundToEven, SINGLE, sumToOdd } from "./float-formats.js";
import { saturate } from "./integers.js";
import {
  Accuracy,
  componentwise,
  type Definition,
  type Definitions,
  define,
  definedLanes,
  fromLanes,
} from "./kernel.js";
import { integerOf, type Lane, laneOf, type Value, wrap } from "./value.js";

/** Undefined where the result does not fit. */
function floatToInteger(signed: boolean): Definition {
  return componentwise(Accuracy.Exact, ({ operands, result: { width } }) => {
    const format = floatFormat(operands[0].width);
    const end = 2 ** (signed ? width - 1 : width);
    const least = signed ? -end : 0;
    return (bits) => {
      const whole = Math.trunc(format.decode(bits));
      if (!(whole >= least && whole < end)) return undefined;
      return width > 32 ? wrap(BigInt(whole), width) : (whole << (32 - width)) >>> (32 - width);
    };
  });
}

function integerToFloat(signed: boolean): Definition {
  return componentwise(Accuracy.Rounded, ({ operands: [{ width }], result }) => {
    const { encode } = floatFormat(result.width);
    const spare = 32 - width;
    if (width <= 32) return (bits) => encode(signed ? ((bits as number) << spare) >> spare : (bits as number));
    return (bits) => {
      const value = integerOf(bits, width, signed);
      if (result.width === 64) return encode(Number(value));
      return encode(sumToOdd(Number(value >> 32n) * 2 ** 32, Number(value & 0xffffffffn)));
    };
  });
}

function saturating(fromSigned: boolean): Definition {
  return componentwise(
    Accuracy.Exact,
    ({ operands, result }) =>
      (bits) =>
        saturate(integerOf(bits, operands[0].width, fromSigned), result.width, !fromSigned),
  );
}

const floatConvert = componentwise(Accuracy.Rounded, ({ operands, result }) => {
  const [from, to] = [floatFormat(operands[0].width), floatFormat(result.width)];
  return (bits) => to.encode(from.decode(bits));
});

const quantize = componentwise(Accuracy.Rounded, () => (bits) => {
  const value = HALF.round(SINGLE.decode(bits));
  return SINGLE.encode(isDenormal(HALF, value) ? (hasSignBit(value) ? -0 : 0) : value);
});

/** Lower components take lower bits. A component is undefined if any of its bits are. */
const bitcast = define(Accuracy.Exact, ({ operands: [from], result }) => {
  if (from.width === result.width) return (values) => values[0];
  return ([value]) => {
    const lanes: Value[] = [];
    for (let start = 0; start < result.lanes * result.width; start += result.width) {
      let bits: bigint | undefined = 0n;
      for (let at = start; at < start + result.width && bits !== undefined; at += from.width) {
        const lane = laneOf(value, Math.floor(at / from.width));
        bits = lane === undefined ? lane : bits | ((BigInt(lane) >> BigInt(at % from.width)) << BigInt(at - start));
      }
      lanes.push(bits === undefined ? bits : wrap(bits, result.width));
    }
    return fromLanes(lanes);
  };
});

export const conversionOperations = (): Definitions => ({
  [Op.ConvertFToU]: floatToInteger(false),
  [Op.ConvertFToS]: floatToInteger(true),
  [Op.ConvertUToF]: integerToFloat(false),
  [Op.ConvertSToF]: integerToFloat(true),
  [Op.SatConvertSToU]: saturating(true),
  [Op.SatConvertUToS]: saturating(false),
  [Op.FConvert]: floatConvert,
  [Op.QuantizeToF16]: quantize,
  [Op.Bitcast]: bitcast,
});

/** Packs the components of a float vector into the equal fields of a word. */
function pack(fieldOf: (component: number) => number): Definition {
  return define(Accuracy.Inexact, ({ operands }) => ([vector]) => {
    const width = 32 / operands[0].lanes;
    const fields = definedLanes(vector)?.map((lane) => fieldOf(SINGLE.decode(lane)));
    if (!fields || fields.some(Number.isNaN)) return undefined;
    return fields.reduce((word, field, i) => word | ((field & ((1 << width) - 1)) << (i * width)), 0) >>> 0;
  });
}

function unpack(accuracy: Accuracy, signed: boolean, componentOf: (field: number) => number): Definition {
  return define(accuracy, ({ result: { lanes } }) => ([word]) => {
    if (typeof word !== "number") return undefined;
    const width = 32 / lanes;
    const components: Lane[] = [];
    for (let spare = 32 - width; spare >= 0; spare -= width) {
      const field = signed ? (word << spare) >> (32 - width) : (word << spare) >>> (32 - width);
      components.push(SINGLE.encode(componentOf(field)));
    }
    return components;
  });
}

function packNormalized(least: number, scale: number): Definition {
  return pack((x) => roundToEven(Math.fround(Math.min(Math.max(x, least), 1) * scale)));
}

export const glslPackingOperations = (): Definitions => ({
  [Glsl.PackSnorm4x8]: packNormalized(-1, 127),
  [Glsl.PackUnorm4x8]: packNormalized(0, 255),
  [Glsl.PackSnorm2x16]: packNormalized(-1, 32767),
  [Glsl.PackUnorm2x16]: packNormalized(0, 65535),
  [Glsl.PackHalf2x16]: pack((x) => HALF.encode(x) as number),
  [Glsl.PackDouble2x32]: bitcast,
  [Glsl.UnpackSnorm4x8]: unpack(Accuracy.Inexact, true, (field) => Math.max(field / 127, -1)),
  [Glsl.UnpackUnorm4x8]: unpack(Accuracy.Inexact, false, (field) => field / 255),
  [Glsl.UnpackSnorm2x16]: unpack(Accuracy.Inexact, true, (field) => Math.max(field / 32767, -1)),
  [Glsl.UnpackUnorm2x16]: unpack(Accuracy.Inexact, false, (field) => field / 65535),
  // Half-precision denormals may be flushed on the way.
  [Glsl.UnpackHalf2x16]: unpack(Accuracy.Inexact, false, HALF.decode),
  [Glsl.UnpackDouble2x32]: bitcast,
});
