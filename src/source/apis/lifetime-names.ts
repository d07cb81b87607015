// Finds where a stretch of code makes or ends something of the runtime's.
import { lendingWords } from './onnxruntime-loans';
import { apiNamespace } from './onnxruntime-spelling';
import { runtimeAcquires, runtimeClasses, runtimeReleases } from './queries';
import { libraryCloses } from './system';

const anyOf = (...lists: ReadonlySet<string>[]) => lists.flatMap((list) => [...list]).join('|');

/** A class that is only pointed at, or that qualifies a name, makes nothing. */
const made = String.raw`(?:${anyOf(runtimeClasses)})\b(?!\s*(?:const\s*)?[&*:])`;
const called = String.raw`(?:${anyOf(runtimeAcquires, runtimeReleases, libraryCloses)})\s*\(`;

const qualified = new RegExp(String.raw`\b(?:${apiNamespace}\s*::\s*${made}|${called})`, 'g');
const unqualified = new RegExp(String.raw`\b(?:${made}|${called})`, 'g');

/** The offsets of such names. `needsNamespace` is false under a using-directive or an alias. */
export function lifetimeNamesIn(code: string, needsNamespace: boolean): number[] {
  return Array.from(code.matchAll(needsNamespace ? qualified : unqualified), ({ index }) => index);
}

const lending = new RegExp(String.raw`\b(?:${anyOf(lendingWords)})\s*[<(]`, 'g');

/** The offsets of the calls that lend to the runtime or borrow from it. */
export function loanNamesIn(code: string): number[] {
  return Array.from(code.matchAll(lending), ({ index }) => index);
}
