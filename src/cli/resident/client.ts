import { createHash } from "node:crypto";
import { chmodSync, statSync } from "node:fs";
import { fail } from "../../spirv/diagnostic.js";
import { attempt, identityOf, writeOutput } from "../files.js";
import { shellCommand } from "../reproducer.js";
import { PRIVATE_FOLDER_NAME, SLOT_COUNT } from "./endpoint.js";

/** Writes an executable that stands in for `command`, the script of spirv-ts-opt. */
export function makeClient(path: string, command: string): void {
  if (identityOf(path) === identityOf(command)) fail("usage/output", `${path} is spirv-ts-opt itself`);
  writeOutput(path, process.platform === "win32" ? batchFile(command) : shellScript(command));
  attempt("write", path, () => {
    const found = path === "-" ? undefined : statSync(path);
    // Whoever may read it may run it.
    if (found?.isFile()) chmodSync(path, found.mode | ((found.mode & 0o444) >> 2));
  });
}

/** Windows has neither sh nor its named pipes. */
function batchFile(command: string): string {
  const quote = (word: string): string => `"${word.replaceAll("%", "%%")}"`;
  return `@${quote(process.execPath)} ${quote(command)} %*\r\n`;
}

/**
 * Starting any program would cost as much as the whole call, so this uses only what is built into sh.
 * It is the other side of slots.ts. Its variables have a prefix so as not to change any that the caller exports.
 */
function shellScript(command: string): string {
  const name = createHash("sha256").update(command).digest("hex").slice(0, 16);
  return `#!/bin/sh
# Made by spirv-ts-opt --make-client. It hands its call to a resident process, or else runs the plain command.
spirv_node=${shellCommand([process.execPath])}
spirv_command=${shellCommand([command])}
spirv_folder=\${TMPDIR:-/tmp}/${PRIVATE_FOLDER_NAME}
spirv_server=$spirv_folder/${name}
spirv_reply= spirv_terminal=
[ -t 2 ] && spirv_terminal=yes

spirv_ask() {
  # 3 only let 4 open without waiting. Now the server is the one writer, and reading ends if it dies.
  exec 3<&-
  {
    umask && ulimit -f && printf '%s\\0' "$$" "$PWD" "\${NODE_OPTIONS-}" "$spirv_terminal" "$#" "$@"
  } >"$spirv_server/$spirv_slot.call" || return
  echo "$spirv_slot" 1<>"$spirv_server/bell"
  while IFS= read -r spirv_line <&4; do
    spirv_reply=$spirv_line
    [ "$spirv_reply" = replacing ] || break
  done
  return 0
}

if [ -O "$spirv_folder" ] && [ ! -h "$spirv_folder" ] && [ -O "$spirv_server/bell" ]; then
  # With this, only one client can make a slot's file.
  set -C
  for spirv_slot in ${Array.from({ length: SLOT_COUNT }, (_, slot) => slot).join(" ")}; do
    spirv_pipe=$spirv_server/$spirv_slot.reply
    [ -e "$spirv_server/$spirv_slot.call" ] && continue
    [ -p "$spirv_pipe" ] || break
    spirv_ask "$@" 2>/dev/null 3<>"$spirv_pipe" 4<"$spirv_pipe" && break
  done
fi

case $spirv_reply in
done) exit 0 ;;
done*) printf %b "\${spirv_reply#done}" >&2 && exit 0; exit 1 ;;
replacing)
  echo "error: the resident process died while replacing the input with its output [io/write]" >&2
  exit 1 ;;
"") export SPIRV_TS_WAKE="$spirv_server" ;;
esac
[ -x "$spirv_node" ] || spirv_node=node
exec "$spirv_node" "$spirv_command" "$@"
`;
}
