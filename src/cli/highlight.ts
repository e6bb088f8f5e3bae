const TOKEN = /;[^\n]*|"(?:[^"\\]+|\\[\s\S])*"|%[\w.$-]+( =)?|(?<= )[-!]?\d[\w.+-]*/g;

function colourOf(token: string, isResult: boolean): number {
  if (token[0] === "%") return isResult ? 34 : 33;
  return token[0] === ";" ? 90 : token[0] === '"' ? 32 : 31;
}

/** Assembly text with ANSI colours for results, other ids, strings, numbers and comments. */
export function highlight(text: string): string {
  return text.replace(
    TOKEN,
    (token, equals?: string) => `\x1b[${colourOf(token, equals !== undefined)}m${token}\x1b[0m`,
  );
}
