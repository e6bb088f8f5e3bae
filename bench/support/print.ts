import { cpus } from "node:os";
import { formatTable, type Table } from "../../src/lab/table.js";

export function printTable(table: Table): void {
  console.log(formatTable(table));
}

export function printMachine(): void {
  console.log(`Node ${process.versions.node} on ${cpus().length} x ${cpus()[0]?.model}\n`);
}
