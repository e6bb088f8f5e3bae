import type { History } from "./history.js";
import type { ListEditor } from "./list-editor.js";
import type { OperandEditor } from "./operand-editor.js";
import type { Reader } from "./reader.js";
import type { Syntax } from "./syntax.js";
import type { Uses } from "./uses.js";

/** The lower parts of a module, on which its types, constants, decorations, names and features are built. */
export interface Parts {
  readonly reader: Reader;
  readonly uses: Uses;
  readonly syntax: Syntax;
  readonly history: History;
  readonly operands: OperandEditor;
  readonly lists: ListEditor;
}
