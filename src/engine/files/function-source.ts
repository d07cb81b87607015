// The line at which a function of a built library starts, from its debug information.
import { demangle } from '../../binary/demangle';
import { openImage } from '../../binary/elf/image';
import { definedSymbols } from '../../binary/elf/local-symbols';
import type { DefinedSymbol } from '../../binary/elf/local-symbols';
import { readFile } from '../../binary/file-bytes';
import { chooseSymbolizer } from '../../binary/symbolizer';
import type { SourceFrame } from '../../binary/symbolizer';
import type { Location } from '../../data/finding';
import type { Frame } from '../../data/incident';
import { profiles } from '../../runtimes';
import { foreignSource, isForeign } from '../observe/places';

const kernelMethods = profiles.flatMap((profile) => profile.kernelMethods ?? []);
const kernelMethod = new RegExp(`^(.+?)::(?:${kernelMethods.join('|')})\\(`);
const mayBeKernelMethod = (mangled: string) =>
  kernelMethods.some((method) => mangled.includes(`${method.length}${method}E`));

/** How many addresses of a template's code are looked at for what was inlined into it. */
const mostSamples = 256;

/** The outermost of the user's frames, since the ones within it are the helpers that it calls. */
function usersLine(frames: SourceFrame[] = []): Location | undefined {
  const { path, line } = frames.findLast(({ path }) => path && !foreignSource.test(path)) ?? {};
  return path ? { path, line } : undefined;
}

/** The function at an offset, and every method that may be a kernel's. */
function symbolsFor({ module, offset }: Frame): DefinedSymbol[] {
  const { binary } = readFile(module, (bytes) => {
    const kept = [];
    for (const symbol of definedSymbols(openImage(bytes)))
      if (symbol.address === offset || mayBeKernelMethod(symbol.name)) kept.push(symbol);
    return kept;
  });
  return binary ?? [];
}

/** Whether a method's class is a whole argument of a template. */
function isMethodFor(template: string, method: DefinedSymbol): boolean {
  const [, owner] = kernelMethod.exec(demangle(method.name)) ?? [];
  const tight = template.replace(/ >/g, '>');
  const argument = owner?.replace(/ >/g, '>');
  return [`<${argument}>`, `<${argument},`, `, ${argument}>`, `, ${argument},`].some(
    (text) => argument !== undefined && tight.includes(text),
  );
}

/** Where a template from a header has the user's code: in a kernel's method, or inlined into itself. */
function offsetsBehind(frame: Frame): number[] {
  const symbols = symbolsFor(frame);
  const own = symbols.find(({ address, size }) => address === frame.offset && size > 0);
  if (!own) return [];
  const template = demangle(own.name);
  const methods = symbols.filter((symbol) => isMethodFor(template, symbol));
  const stride = Math.ceil(own.size / mostSamples);
  const samples = Array.from({ length: own.size / stride }, (_, at) => own.address + at * stride);
  return [...methods.map(({ address }) => address), ...samples];
}

/** Nothing if the function has no debug information, or leads to no code of the user's. */
export async function functionSource(frame: Frame): Promise<Location | undefined> {
  const { module, offset } = frame;
  if (isForeign(module)) return undefined;
  const { lookUp } = chooseSymbolizer();
  const [frames] = await lookUp(module, [offset]);
  const line = usersLine(frames);
  if (line || !frames?.some(({ path }) => path)) return line;
  const behind = offsetsBehind(frame);
  return behind.length > 0
    ? (await lookUp(module, behind)).map(usersLine).find(Boolean)
    : undefined;
}
