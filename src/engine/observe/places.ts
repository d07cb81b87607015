// Picks the user's own frames out of call stacks.
import path from 'node:path';
import { chooseSymbolizer } from '../../binary/symbolizer';
import type { SourceFrame } from '../../binary/symbolizer';
import type { Frame, Place, Site } from '../../data/incident';
import { profiles } from '../../runtimes';

const foreignFolder = /^(\/usr)?\/lib(32|64)?\//;
const systemName =
  /^(ld-(linux|\d)|linux-vdso|_ctypes|node$|(lib)?python[\d.]*(\.so|$)|lib(c|m|dl|pthread|stdc\+\+|gcc_s|ffi|node|uv|(a|l|t|ub)san)(-[\d.]+)?\.so|libclang_rt\.)/;

const hostCode = profiles.flatMap((profile) => profile.hostCode ?? []);
const anyOf = (patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));
const foreignName = anyOf([systemName, ...hostCode.map(({ fileNames }) => fileNames)]);
const hostName = anyOf(hostCode.map(({ fileNames }) => fileNames));
export const foreignSource = anyOf([
  // A sanitizer's runtime may be linked into the user's program.
  /\/(libsanitizer|compiler-rt)\//,
  /^\/usr\/(include|lib)\/|\/include\/c\+\+\//,
  ...hostCode.map(({ headers }) => headers),
]);
const foreignFunction = anyOf([
  /^(\S+ )?(std|__gnu_cxx)::|^_start$/,
  /^(_*interceptor_|__(a|l|m|t|ub)san|__sanitizer|operator (new|delete))/,
  ...hostCode.map(({ functions }) => functions),
]);

/** Whether a module belongs to the system, the runtime or an interpreter, rather than to the user. */
export function isForeign(module: string): boolean {
  return (
    module === process.execPath ||
    foreignFolder.test(module) ||
    foreignName.test(path.basename(module))
  );
}

export const isHostCode = (module: string) => hostName.test(path.basename(module));

const isProbeCall = ({ module }: Frame) => path.basename(module) === 'koffi.node';

export const isCalledByProbe = ({ frames: [caller] }: Site) =>
  caller !== undefined && isProbeCall(caller);

function placesOf(frames: Frame[], sources: (frame: Frame) => SourceFrame[]): Place[] {
  const inSource = frames.flatMap((frame) =>
    sources(frame).flatMap(({ function: name, path: file, line, column }) =>
      file && !foreignSource.test(file)
        ? [{ ...frame, function: name, location: { path: file, line, column } }]
        : [],
    ),
  );
  if (inSource.length > 0) return inSource;

  // Without lines, a wrapper from a header can only be told by its name.
  const named = frames.map((frame) => ({
    ...frame,
    function: sources(frame).at(-1)?.function,
    location: { path: frame.module },
  }));
  return named.filter((place) => !foreignFunction.test(place.function ?? '')).slice(0, 1);
}

/** Whatever lies beyond the probe's call into native code is Opvet's own. */
function theirFrames({ frames }: Site): Frame[] {
  const probe = frames.findIndex(isProbeCall);
  return frames.slice(0, probe < 0 ? undefined : probe).filter(({ module }) => !isForeign(module));
}

/** Fills in each site's places, and gives a caveat about them if there is one. */
export async function lookUpPlaces(sites: Iterable<Site>): Promise<string | undefined> {
  const theirs = new Map([...sites].map((site) => [site, theirFrames(site)]));
  const wanted = new Map<string, Set<number>>();
  for (const { module, offset } of [...theirs.values()].flat())
    wanted.set(module, (wanted.get(module) ?? new Set<number>()).add(offset));
  if (wanted.size === 0) return undefined;

  const { lookUp, caveat } = chooseSymbolizer();
  const found = new Map<string, Map<number, SourceFrame[]>>();
  for (const [module, [...offsets]] of wanted) {
    const answers = await lookUp(module, offsets);
    found.set(module, new Map(offsets.map((offset, index) => [offset, answers[index] ?? []])));
  }
  for (const [site, frames] of theirs)
    site.places = placesOf(frames, ({ module, offset }) => found.get(module)?.get(offset) ?? []);
  return caveat;
}

/** Every site within plain data. */
export function sitesIn(value: unknown): Site[] {
  if (typeof value !== 'object' || value === null) return [];
  return 'frames' in value ? [value as Site] : Object.values(value).flatMap(sitesIn);
}
