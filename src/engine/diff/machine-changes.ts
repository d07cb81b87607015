// What two builds need of the machine: its GPU, and the releases of its libraries.
import { floorOf } from '../../binary/oldest-system';
import { addition, breaking, harmless, removal, without } from '../../data/change';
import type { Alteration } from '../../data/change';
import { hostText } from '../../data/library';
import type { OldestHost } from '../../data/library';
import { compareVersions } from '../../data/numbers';

/** The compute capabilities of NVIDIA's GPUs, times ten. The last stands for all that are to come. */
const capabilities = [
  30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121,
  9990,
];

function partsOf(architecture: string) {
  const [, form, number, suffix] = /^(sm|compute)_(\d+)([a-z]?)$/.exec(architecture) ?? [];
  return { isPtx: form === 'compute', own: Number(number), suffix };
}

/** With the suffix a, code is for that one GPU, and with f for its family. */
function runsOn(architecture: string, capability: number): boolean {
  const { isPtx, own, suffix } = partsOf(architecture);
  if (suffix === 'a') return capability === own;
  const isKin = Math.floor(capability / 10) === Math.floor(own / 10);
  return capability >= own && (isKin || (isPtx && !suffix));
}

function lossOf(architecture: string, left: string[]): Alteration {
  const served = [partsOf(architecture).own, ...capabilities].filter((each) =>
    runsOn(architecture, each),
  );
  const isCovered =
    served.length > 0 && served.every((each) => left.some((other) => runsOn(other, each)));
  const rest = isCovered ? ' What is left still runs on its GPUs.' : '';
  return removal(`is no longer compiled for.${rest}`, !isCovered);
}

export function gpuAlterations(had: string[] = [], has: string[] = []): [string, Alteration][] {
  const gain = addition('is now compiled for.');
  return [
    ...without(had, has).map((each): [string, Alteration] => [each, lossOf(each, has)]),
    ...without(has, had).map((each): [string, Alteration] => [each, gain]),
  ];
}

const releaseText = (host: OldestHost) => hostText({ ...host, name: '' }).trim();

function hostAlteration(before: OldestHost | undefined, after: OldestHost): Alteration | undefined {
  const floor = floorOf(after.name);
  // A runtime's oldest release may be unknown. A system library that is absent is not needed.
  if (!before && floor === undefined) return undefined;
  const rise = before
    ? compareVersions(after.version, before.version) ||
      compareVersions(after.alias ?? '', before.alias ?? '')
    : 1;
  if (rise === 0) return undefined;
  const was = before ? `${releaseText(before)} was enough` : 'none was needed';
  if (rise < 0 && before)
    return harmless(
      'oldest',
      `may now be as old as ${releaseText(after)}. It had to be ${releaseText(before)}.`,
    );
  // Any call to memcpy would be a change.
  if (floor !== undefined && compareVersions(after.version, floor) <= 0) return undefined;
  return breaking(
    'oldest',
    `must be ${releaseText(after)} or later, and ${was}. The cause: ${after.cause}.`,
  );
}

export function hostAlterations(had: OldestHost[], has: OldestHost[]): [string, Alteration][] {
  return has.flatMap((after): [string, Alteration][] => {
    const alteration = hostAlteration(
      had.find(({ name }) => name === after.name),
      after,
    );
    return alteration ? [[after.name, alteration]] : [];
  });
}
