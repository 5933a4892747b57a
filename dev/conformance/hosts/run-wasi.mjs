// Usage: node run-wasi.mjs MODULE [EXPORT...]
// Runs a command. Given exports, it initialises a library instead, and calls them in turn on one instance.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const [file, ...calls] = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args: [file], returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(file), { wasi_snapshot_preview1: wasi.wasiImport });
if (calls.length === 0) {
  process.exitCode = wasi.start(instance);
} else {
  wasi.initialize(instance);
  for (const name of calls) instance.exports[name]();
}
