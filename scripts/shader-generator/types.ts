export type Base = "int" | "uint" | "bool" | "float";

/** A GLSL type. There is one object for each, so they compare by identity. */
export interface Type {
  readonly name: string;
  readonly kind: "scalar" | "vector" | "matrix" | "array" | "struct";
  /** The component type of a scalar, vector or matrix. */
  readonly base?: Base;
  readonly parts: readonly Type[];
}

const numeric = new Map<string, Type>();
const arrays = new WeakMap<Type, Type[]>();

function interned(type: Type): Type {
  if (!numeric.has(type.name)) numeric.set(type.name, type);
  return numeric.get(type.name) as Type;
}

/** Of size 1, a scalar. */
export function vector(base: Base, size: number): Type {
  if (size === 1) return interned({ name: base, kind: "scalar", base, parts: [] });
  const name = `${base === "float" ? "" : base[0]}vec${size}`;
  return interned({ name, kind: "vector", base, parts: new Array(size).fill(vector(base, 1)) });
}

export function matrix(columns: number, rows: number): Type {
  const parts = new Array(columns).fill(vector("float", rows));
  return interned({ name: `mat${columns}x${rows}`, kind: "matrix", base: "float", parts });
}

export function array(element: Type, size: number): Type {
  const bySize = arrays.get(element) ?? [];
  arrays.set(element, bySize);
  bySize[size] ??= {
    name: element.name.replace(/^\w+/, `$&[${size}]`),
    kind: "array",
    parts: new Array(size).fill(element),
  };
  return bySize[size];
}

export const [INT, UINT, BOOL, FLOAT] = (["int", "uint", "bool", "float"] as const).map((base) => vector(base, 1));

export function isInteger({ base }: Type): boolean {
  return base === "int" || base === "uint";
}

export function rebased(type: Type, base: Base): Type {
  return vector(base, type.parts.length || 1);
}

export function scalarOf(type: Type): Type {
  return vector(type.base as Base, 1);
}

/** Whether indexing, member selection and swizzles lead from one type to the other. */
export function holds(whole: Type, part: Type): boolean {
  const swizzles = whole.kind === "vector" && part.kind === "vector" && whole.base === part.base;
  return (
    whole === part ||
    (swizzles && part.parts.length <= whole.parts.length) ||
    whole.parts.some((each) => holds(each, part))
  );
}

/** A uint that depends on every component of a value. */
export function digest(code: string, type: Type): string {
  if (type.kind === "scalar") return type === UINT ? code : type === FLOAT ? `uint(int(${code}))` : `uint(${code})`;
  const terms = type.parts.map((part, i) => digest(type.kind === "struct" ? `${code}.m${i}` : `${code}[${i}]`, part));
  return `(${terms.map((term, i) => (i > 0 ? `${term} * ${2 * i + 1}u` : term)).join(" + ")})`;
}
