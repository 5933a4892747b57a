// Usage: node run-wasm.mjs MODULE EXPORT...
// Calls the exports in turn, on one instance, and prints what the module printed.
import { readFileSync } from "node:fs";

const [file, ...calls] = process.argv.slice(2);
const printed = [];
const host = { print_byte: (byte) => printed.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(file), { host });
try {
  for (const name of calls) instance.exports[name]();
} finally {
  process.stdout.write(Buffer.from(printed));
}
