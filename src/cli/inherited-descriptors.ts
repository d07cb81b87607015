// Node marks the descriptors that it inherits to be closed in a child, and keeps no list of them.
import { readdirSync, readlinkSync } from 'node:fs';

/** What each leads to, such as a path or `pipe:[123]`. Empty if the system does not say. */
function descriptorsOf(id: number): [descriptor: number, target: string][] {
  const orNone = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  return orNone(() => readdirSync(`/proc/${id}/fd`)).flatMap((name) =>
    orNone<[number, string]>(() => [[Number(name), readlinkSync(`/proc/${id}/fd/${name}`)]]),
  );
}

/**
 * Those above 2. Call it before any file or stream is opened: until then, Node's own are only its
 * event loops' nameless ones and pipes of which it has both ends. Both ends of make's jobserver are
 * here too, but the parent shares those.
 */
export function inheritedDescriptors(): number[] {
  const own = descriptorsOf(process.pid);
  const shared = new Set(descriptorsOf(process.ppid).map(([, target]) => target));
  for (const [descriptor, target] of own) if (descriptor <= 2) shared.add(target);
  const isNodesPipe = (target: string) =>
    target.startsWith('pipe:') &&
    !shared.has(target) &&
    own.filter(([, other]) => other === target).length === 2;
  return own
    .filter(([, target]) => !target.startsWith('anon_inode:') && !isNodesPipe(target))
    .map(([descriptor]) => descriptor)
    .filter((descriptor) => descriptor > 2);
}
