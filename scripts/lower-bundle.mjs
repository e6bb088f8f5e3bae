// Rewrites the commands' bundle into forms that V8 runs sooner and compiles faster. Half of a batch's time is warm-up,
// in which a call to an accessor costs more than its work, and each for-of brings a try-finally and several calls.
import { parse } from "acorn";

/** The class that a receiver of each name has throughout `src`. esbuild adds digits to make names unique. */
const RECEIVERS = { ir: "Reader", uses: "Uses", flow: "Flow", types: "Types", history: "History" };
const MAX_INLINED_LENGTH = 160;

/** These only compute a value. An argument with an effect is never moved, since it could replace the IR's arrays. */
const PURE = /^(Identifier|Literal|(This|Member|Binary|Logical|Conditional|Unary)Expression)$/;

/** `source` is esbuild's unminified output, in which no local name hides one of the top level. */
export function lowerBundle(source) {
  const program = parse(source, { ecmaVersion: "latest" });
  const formulas = formulasOf(program);
  let loopCount = 0;

  /** The text of a node, with each child replaced by `rewrite`'s. Undefined if that is for any child. */
  function respell(node, rewrite) {
    let [text, at] = ["", node.start];
    for (const child of childrenOf(node)) {
      if (child.start < at) continue;
      const isName = node.type === "MemberExpression" && child === node.property && !node.computed;
      const part = isName ? source.slice(child.start, child.end) : rewrite(child);
      if (part === undefined) return undefined;
      text += source.slice(at, child.start) + part;
      at = child.end;
    }
    return text + source.slice(at, node.end);
  }

  /** An expression with its calls inlined, or undefined unless all of it is then free of effects. */
  function pure(node, scope) {
    if (node.type === "CallExpression") return inlined(node, scope);
    if (node.type === "ThisExpression") return scope.names.get("this") ?? "this";
    if (node.type === "Identifier") return scope.names.get(node.name) ?? node.name;
    const isMovable = !node.optional && node.operator !== "delete" && node.property?.type !== "PrivateIdentifier";
    return PURE.test(node.type) && isMovable ? respell(node, (child) => pure(child, scope)) : undefined;
  }

  function inlined({ callee, arguments: args, optional }, scope) {
    const formula = !optional && formulas.get(keyOf(callee, scope.owner));
    if (!formula || scope.within.includes(formula) || formula.parameters.length !== args.length) return undefined;
    const values = [callee.object, ...args].map((node) => (node ? pure(node, scope) : "undefined"));
    if (values.includes(undefined)) return undefined;
    const names = new Map(["this", ...formula.parameters].map((name, index) => [name, `(${values[index]})`]));
    for (const [name, field] of formula.fields) names.set(name, `${names.get("this")}.${field}`);
    const text = pure(formula.result, { names, owner: formula.owner, within: [...scope.within, formula] });
    return text?.replace(/\/\*.*?\*\/|[()]/g, "").length <= MAX_INLINED_LENGTH ? `(${text})` : undefined;
  }

  /** An array is walked by index, and anything else by its iterator. None of ours needs to be closed. */
  function forOf({ left, right, body }, owner) {
    const [list, at, iterator, step] = ["list", "at", "iterator", "step"].map((name) => `$${name}${loopCount}`);
    loopCount++;
    const start = `${list} = (${lower(right, owner)}), ${at} = 0, ${step},
      ${iterator} = Array.isArray(${list}) ? undefined : ${list}[Symbol.iterator]()`;
    return `for (let ${start}; ${iterator} === undefined ? ${at} < ${list}.length : !(${step} = ${iterator}.next()).done; ) {
      ${left.kind} ${lower(left.declarations[0].id, owner)} = ${iterator} === undefined ? ${list}[${at}++] : ${step}.value;
      ${lower(body, owner)}
    }`;
  }

  /** `owner` is the class that `this` has there, if it is known. */
  function lower(node, owner) {
    if (node.type === "VariableDeclarator" && node.init?.type === "ClassExpression") {
      return `${node.id.name} = ${respell(node.init, (child) => lower(child, node.id.name))}`;
    }
    if (/^(Object|Class)Expression$/.test(node.type)) return respell(node, (child) => lower(child, undefined));
    if (node.type === "ForOfStatement" && !node.await && node.left.kind) return forOf(node, owner);
    if (isParallelDeclaration(node)) {
      return node.id.elements.map(({ name }, i) => `${name} = (${lower(node.init.elements[i], owner)})`).join(", ");
    }
    const text = node.type === "CallExpression" ? inlined(node, { names: new Map(), owner, within: [] }) : undefined;
    return text ?? respell(node, (child) => lower(child, owner));
  }

  return lower(program, undefined);
}

function childrenOf(node) {
  const children = Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
  return children.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** As in `const [a, b] = [x, y]`. */
function isParallelDeclaration({ type, id, init }) {
  if (type !== "VariableDeclarator" || id.type !== "ArrayPattern" || init?.type !== "ArrayExpression") return false;
  const isPlain = (name, i) => name?.type === "Identifier" && init.elements[i].type !== "SpreadElement";
  return id.elements.length === init.elements.length && id.elements.every(isPlain);
}

/** The name of a function, or "Class.method" for a method of a known receiver. */
function keyOf(callee, owner) {
  if (callee.type !== "MemberExpression" || callee.computed || callee.optional) return callee.name;
  const { object, property } = callee;
  const name = (object.name ?? (object.computed ? undefined : object.property?.name))?.replace(/\d+$/, "");
  return `${object.type === "ThisExpression" ? owner : RECEIVERS[name]}.${property.name}`;
}

/** The top-level functions, and the receivers' methods, that only return an expression. */
function formulasOf(program) {
  const formulas = new Map();
  const add = (key, { params, body, async, generator }, owner) => {
    const [last, ...before] = body.body.toReversed();
    const takesFields = (statement) =>
      statement.declarations?.every(({ id, init }) => id.type === "ObjectPattern" && init.type === "ThisExpression");
    if (async || generator || last?.type !== "ReturnStatement" || !last.argument || !before.every(takesFields)) return;
    const properties = before.flatMap((statement) => statement.declarations.flatMap(({ id }) => id.properties));
    if (![...params, ...properties.map(({ value }) => value)].every((node) => node?.type === "Identifier")) return;
    const fields = properties.map(({ key, value }) => [value.name, key.name]);
    formulas.set(key, { owner, parameters: params.map(({ name }) => name), fields, result: last.argument });
  };
  for (const statement of program.body) {
    if (statement.type === "FunctionDeclaration") add(statement.id.name, statement, undefined);
    for (const { id, init } of statement.declarations ?? []) {
      if (!Object.values(RECEIVERS).includes(id.name)) continue;
      for (const { kind, key, value } of init.body.body)
        if (kind === "method") add(`${id.name}.${key.name}`, value, id.name);
    }
  }
  return formulas;
}
