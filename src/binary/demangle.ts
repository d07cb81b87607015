import { readFileSync } from 'node:fs';
import * as bindings from 'gecko-profiler-demangle/index_bg.js';
import { distFile } from '../data/dist-file';

let isReady = false;

/** The package's own entry needs a bundler that links WebAssembly, so that is done here. */
function start(wasmFile: string): void {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(wasmFile)), {
    './index_bg.js': bindings,
  });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  isReady = true;
}

/** The demangler is loaded at the first C++ name. One that it cannot decode comes back as it is. */
export function demangle(name: string): string {
  if (!name.startsWith('_Z')) return name;
  if (!isReady) start(distFile('demangle.wasm'));
  try {
    // The demangler takes this tag, which marks a std::string result, for a parameter.
    const plain = name.replace(/^(_Z\d+\w+?)B5cxx11/, '$1');
    const text = bindings.demangle_any(plain);
    return plain === name ? text : text.replace(/\(|$/, '[abi:cxx11]$&');
  } catch {
    // A trap leaves the module's memory in an unknown state.
    isReady = false;
    return name;
  }
}
