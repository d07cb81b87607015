import type { Check } from '../data/check';
import type { Finding } from '../data/finding';
import type { Library } from '../data/library';
import { libraryHeading } from './library-text';
import { plainLine } from './plain';
import { labelStyles } from './run-text';
import { paint } from './style';
import type { TextOptions } from './style';

/** A library's checks. One that went wrong is explained by its finding, if that is among those shown. */
export function checksText(
  library: Library,
  checks: Check[],
  findings: Finding[],
  options: TextOptions,
): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.map(({ name, status, reason = '', finding }) => {
    const detail = findings.some(({ key }) => key === finding) ? '' : plainLine(reason);
    return `  ${paint(status.padEnd(9), labelStyles[status], options)}  ${name.padEnd(width)}  ${paint(detail, 'dim', options)}`.trimEnd();
  });
  return [
    libraryHeading(library, options),
    ...rows,
    ...library.notes.map((note) => `  ${plainLine(note)}`),
  ];
}
