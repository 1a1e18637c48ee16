import { buildCode } from "./build-code.js";
import { buildData } from "./build-data.js";
import { buildWasm } from "./build-wasm.js";

await buildWasm();
buildData();
await buildCode();
