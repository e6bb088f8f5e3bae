import { fail } from "../spirv/diagnostic.js";

/** A word or a quoted string of assembly text. */
export interface Token {
  /** For a string, its contents with the escapes resolved. */
  readonly text: string;
  readonly kind: "word" | "string" | "end";
  readonly line: number;
  readonly column: number;
}

enum Char {
  Newline = 10,
  Space = 32,
  Quote = 34,
  Semicolon = 59,
  Equals = 61,
  Backslash = 92,
  NoBreakSpace = 0xa0,
  ByteOrderMark = 0xfeff,
}

function isBlank(char: number): boolean {
  return char <= Char.Space || char === Char.NoBreakSpace || char === Char.ByteOrderMark;
}

export function failAt(token: Pick<Token, "line" | "column">, code: string, message: string): never {
  fail(code, message, { line: token.line, column: token.column });
}

/** Splits assembly text into tokens, two ahead. */
export class Lexer {
  current: Token;
  following: Token;
  private at = 0;
  private line = 1;
  private lineStart = 0;
  /** In a file saved with CRLF, the line ends inside strings were converted too. */
  private readonly hasCrlf: boolean;

  constructor(private readonly text: string) {
    this.hasCrlf = text[text.indexOf("\n") - 1] === "\r";
    this.current = this.scan();
    this.following = this.scan();
  }

  next(): Token {
    const token = this.current;
    this.current = this.following;
    this.following = this.scan();
    return token;
  }

  private scan(): Token {
    this.skipBlanks();
    const { text, line, at: start } = this;
    const column = start - this.lineStart + 1;
    if (start >= text.length) return { text: "", kind: "end", line, column };
    const first = text.charCodeAt(this.at++);
    if (first === Char.Quote) return { text: this.scanString(line, column), kind: "string", line, column };
    while (first !== Char.Equals && this.at < text.length) {
      const char = text.charCodeAt(this.at);
      if (isBlank(char) || char === Char.Semicolon || char === Char.Equals || char === Char.Quote) break;
      this.at++;
    }
    return { text: text.slice(start, this.at), kind: "word", line, column };
  }

  private skipBlanks(): void {
    const { text } = this;
    for (let inComment = false; this.at < text.length; this.at++) {
      const char = text.charCodeAt(this.at);
      if (char === Char.Newline) this.startLine();
      else if (!inComment && char !== Char.Semicolon && !isBlank(char)) return;
      inComment = char === Char.Semicolon || (inComment && char !== Char.Newline);
    }
  }

  private scanString(line: number, column: number): string {
    const { text, at: start } = this;
    for (let escaped = false; this.at < text.length; this.at++) {
      const char = text.charCodeAt(this.at);
      if (char === Char.Newline) this.startLine();
      if (char === Char.Quote && !escaped) {
        const contents = text.slice(start, this.at++);
        return (this.hasCrlf ? contents.replaceAll("\r\n", "\n") : contents).replace(/\\(.)/gs, "$1");
      }
      escaped = !escaped && char === Char.Backslash;
    }
    failAt({ line, column }, "assembly/string", "this string has no closing quote");
  }

  private startLine(): void {
    this.line++;
    this.lineStart = this.at + 1;
  }
}
