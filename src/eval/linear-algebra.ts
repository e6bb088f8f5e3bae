import { Glsl, Op } from "../spirv/enums.js";
import { floatFormat } from "./float-formats.js";
import { Accuracy, type Definition, type Definitions, define, fromLanes } from "./kernel.js";
import { isDefined, type Lane, type Value } from "./value.js";

type Vector = readonly number[];
/** Columns. A vector is a matrix of one column, and a scalar one of one component. */
type Matrix = readonly Vector[];
type Round = (value: number) => number;

/** Every step rounds to the format, in the order in which the specifications write the formula. */
function algebra(
  compute: (round: Round, a: Matrix, b: Matrix, c: Matrix) => Matrix | undefined,
  accuracy = Accuracy.Inexact,
): Definition {
  return define(accuracy, ({ operands, result }) => {
    const { encode, round } = floatFormat(result.width);
    const decoders = operands.map(({ width }) => floatFormat(width).decode);
    return (values) => {
      const matrices: Matrix[] = [];
      for (let i = 0; i < decoders.length; i++) {
        if (!isDefined(values[i])) return undefined;
        matrices.push(columnsOf(values[i]).map((column) => column.map(decoders[i])));
      }
      const columns = compute(round, matrices[0], matrices[1], matrices[2]);
      return columns && fromLanes(columns.map((column) => fromLanes(column.map(encode))));
    };
  });
}

function columnsOf(value: Value): readonly (readonly Lane[])[] {
  if (typeof value !== "object") return [[value as Lane]];
  return (typeof value[0] === "object" ? value : [value]) as Lane[][];
}

function dot(round: Round, a: Vector, b: Vector): number {
  let sum = round(a[0] * b[0]);
  for (let i = 1; i < a.length; i++) sum = round(sum + round(a[i] * b[i]));
  return sum;
}

function length(round: Round, vector: Vector): number {
  return vector.length === 1 ? Math.abs(vector[0]) : round(Math.sqrt(dot(round, vector, vector)));
}

function transpose(matrix: Matrix): Matrix {
  return matrix[0].map((_, row) => matrix.map((column) => column[row]));
}

function product(round: Round, left: Matrix, right: Matrix): Matrix {
  const rows = transpose(left);
  return right.map((column) => rows.map((row) => dot(round, row, column)));
}

function cofactor(round: Round, matrix: Matrix, column: number, row: number): number {
  const minor = matrix.filter((_, i) => i !== column).map((each) => each.filter((_, i) => i !== row));
  return ((column + row) % 2 === 0 ? 1 : -1) * determinant(round, minor);
}

function determinant(round: Round, matrix: Matrix): number {
  if (matrix.length === 1) return matrix[0][0];
  const cofactors = matrix.map((_, row) => cofactor(round, matrix, 0, row));
  return dot(round, matrix[0], cofactors);
}

function inverse(round: Round, matrix: Matrix): Matrix | undefined {
  const scale = determinant(round, matrix);
  if (scale === 0) return undefined;
  return matrix.map((column, i) => column.map((_, j) => cofactor(round, matrix, j, i) / scale));
}

function cross(round: Round, [a]: Matrix, [b]: Matrix): Matrix {
  return [[1, 2, 0].map((i) => round(a[i] * b[(i + 1) % 3]) - round(b[i] * a[(i + 1) % 3]))];
}

function distance(round: Round, [a]: Matrix, [b]: Matrix): Matrix {
  const difference = a.map((x, i) => round(x - b[i]));
  return [[length(round, difference)]];
}

function normalize(round: Round, [vector]: Matrix): Matrix | undefined {
  const size = length(round, vector);
  return size === 0 ? undefined : [vector.map((x) => x / size)];
}

function reflect(round: Round, [incident]: Matrix, [normal]: Matrix): Matrix {
  const scale = round(2 * dot(round, normal, incident));
  return [incident.map((x, i) => x - round(scale * normal[i]))];
}

function refract(round: Round, [incident]: Matrix, [normal]: Matrix, [[eta]]: Matrix): Matrix {
  const cosine = dot(round, normal, incident);
  const k = round(1 - round(round(eta * eta) * round(1 - round(cosine * cosine))));
  const scale = round(round(eta * cosine) + round(Math.sqrt(k)));
  return [incident.map((x, i) => (k < 0 ? 0 : round(eta * x) - round(scale * normal[i])))];
}

export const matrixOperations = (): Definitions => ({
  [Op.Dot]: algebra((round, [a], [b]) => [[dot(round, a, b)]]),
  [Op.MatrixTimesVector]: algebra(product),
  [Op.MatrixTimesMatrix]: algebra(product),
  [Op.VectorTimesMatrix]: algebra((round, [vector], matrix) => [matrix.map((column) => dot(round, vector, column))]),
  [Op.OuterProduct]: algebra((round, column, row) => product(round, column, transpose(row)), Accuracy.Rounded),
});

export const glslGeometryOperations = (): Definitions => ({
  [Glsl.Determinant]: algebra((round, matrix) => [[determinant(round, matrix)]]),
  [Glsl.MatrixInverse]: algebra(inverse),
  [Glsl.Length]: algebra((round, [vector]) => [[length(round, vector)]]),
  [Glsl.Distance]: algebra(distance),
  [Glsl.Cross]: algebra(cross),
  [Glsl.Normalize]: algebra(normalize),
  [Glsl.FaceForward]: algebra((round, [n], [i], [reference]) => [dot(round, reference, i) < 0 ? n : n.map((x) => -x)]),
  [Glsl.Reflect]: algebra(reflect),
  [Glsl.Refract]: algebra(refract),
});
