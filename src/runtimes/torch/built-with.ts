// A library does not say which PyTorch built it. Two things that the headers leave in it give that away.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { definesAny, readSection } from '../../binary/read-binary';
import { homesOf } from './find-torch';

const assertion = /ASSERT FAILED at "([^"\0]*)\/((?:ATen|c10|torch)\/[^"\0]+\.h)":(\d+)/g;
const macroCall = /\b[A-Z][A-Z0-9_]+\s*\(/g;

export interface OtherHeaders {
  /** Where they were when the library was built. */
  folder: string;
  /** A line that is no assertion in this PyTorch. */
  example: string;
}

/** Whether a macro's call covers a line. Compilers name either its first line or its last. */
function hasMacroAt(text: string, line: number): boolean {
  const lines = text.split('\n');
  const before = lines.slice(Math.max(0, line - 30), line - 1).join('\n');
  const statement = before.slice(before.search(/[^;]*$/)) + (lines[line - 1] ?? '');
  return statement.search(macroCall) >= 0;
}

/** The texts of assertions hold their headers' lines. A miss shows other headers, and a match proves nothing. */
export function otherHeaders(library: string, core: string): OtherHeaders | undefined {
  const includes = homesOf(core).map((home) => path.join(home, 'include'));
  const text = readSection(library, '.rodata')?.toString('latin1') ?? '';
  for (const [, built = '', name = '', line = ''] of text.matchAll(assertion)) {
    // The pattern takes the last of several such folders, as in `torch/include/torch/csrc/api/include/torch`.
    const [, folder = built, inner = ''] = /^(.*?\/include)(\/torch\/csrc\/.*)$/.exec(built) ?? [];
    const header = includes.map((each) => path.join(each, inner, name)).find(existsSync);
    if (header && !hasMacroAt(readFileSync(header, 'utf8'), Number(line)))
      return { folder, example: `${name}:${line}` };
  }
  return undefined;
}

/** Keys whose names are the same in every release, and have no second spelling. */
const plainKeys =
  'CPU|CUDA|MPS|XPU|Meta|PrivateUse1|Autograd|AutogradCPU|AutogradCUDA|QuantizedCPU|SparseCPU|SparseCUDA|CompositeExplicitAutograd|CompositeImplicitAutograd';
const blockVariable = new RegExp(
  `^_Z\\w*?\\dTORCH_LIBRARY_IMPL_static_init_(\\w+)_(${plainKeys})_\\d+$`,
);

/** The namespace and key of each TORCH_LIBRARY_IMPL, as its source spells them. `strip` removes these. */
export function writtenKeys(library: string): [namespace: string, key: string][] {
  const written: [string, string][] = [];
  definesAny(library, (name) => {
    const [, namespace, key] = blockVariable.exec(name) ?? [];
    if (namespace && key) written.push([namespace, key]);
    return false;
  });
  return written;
}
