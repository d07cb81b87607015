// All that differs between two builds of one library, and what could not be compared.
import { addition, breaking, changeOf, removal, without } from '../../data/change';
import type { Alteration, Change, ChangeSubject } from '../../data/change';
import { firstSentence } from '../../data/finding';
import type { Finding } from '../../data/finding';
import type { Library } from '../../data/library';
import { qualifiedName } from '../../data/operator';
import type { SkippedFile } from '../../data/report';
import type { Comparer } from '../../runtimes/comparer';
import { profileOf } from '../../runtimes/identify';
import { fileOf } from './build';
import type { BuiltLibrary } from './build';
import { gpuAlterations, hostAlterations } from './machine-changes';
import { operatorAlterations } from './operator-changes';
import { fileNameOf } from './pair-libraries';
import type { Pair } from './pair-libraries';

export interface Comparison {
  changes: Change[];
  /** The errors that only the new build has. */
  findings: Finding[];
  skipped: SkippedFile[];
  /** False if what the two register was not compared. */
  isWhole: boolean;
}

type Entry = [subject: ChangeSubject, name: string, alteration: Alteration];

const mostNamed = 5;

const as = (subject: ChangeSubject, named: Iterable<[string, Alteration]>) =>
  Array.from(named, ([name, alteration]): Entry => [subject, name, alteration]);

/** For things that have only a name. */
function membership(
  subject: ChangeSubject,
  had: string[],
  has: string[],
  isRelied = true,
): Entry[] {
  const [gone, come] = [
    removal(`(a ${subject}) was removed.`, isRelied),
    addition(`(a ${subject}) was added.`),
  ];
  return [
    ...without(had, has).map((name): Entry => [subject, name, gone]),
    ...without(has, had).map((name): Entry => [subject, name, come]),
  ];
}

const namesOf = (list: { name: string }[] = []) => list.map(({ name }) => name);

function registrationEntries(before: Library, after: Library, comparer: Comparer): Entry[] {
  const both = (
    subject: ChangeSubject,
    listOf: (library: Library) => string[],
    isRelied?: boolean,
  ) => membership(subject, listOf(before), listOf(after), isRelied);
  const kept = new Set(
    namesOf(before.partitioners).filter((name) => namesOf(after.partitioners).includes(name)),
  );
  // A domain with operators is told of through them.
  const used = new Set([...before.operators, ...after.operators].map(({ domain }) => domain));
  return [
    ...as('operator', operatorAlterations(before.operators, after.operators, comparer)),
    ...both('domain', ({ domains }) => domains.filter((name) => !used.has(name)), false),
    ...both('partitioner', ({ partitioners }) => namesOf(partitioners)),
    ...both('strategy', ({ partitioners }) =>
      partitioners
        .filter(({ name }) => kept.has(name))
        .flatMap(({ name: domain, strategies }) =>
          strategies.map(({ name }) => qualifiedName({ domain, name })),
        ),
    ),
    ...both('pass', ({ passes }) => namesOf(passes)),
    ...Object.entries(comparer.sections ?? {}).flatMap(([wanted, subject]) =>
      both(subject, ({ sections }) =>
        namesOf(sections.find(({ title }) => title === wanted)?.items),
      ),
    ),
  ];
}

function machineEntries({ before, after }: Pair): Entry[] {
  if (before.isFirstFormat || after.isFirstFormat) return [];
  const [old, latest] = [before.library, after.library];
  return [
    ...as('gpu', gpuAlterations(old.gpuArchitectures, latest.gpuArchitectures)),
    ...as('host', hostAlterations(old.oldestHosts ?? [], latest.oldestHosts ?? [])),
  ];
}

const errorsOf = ({ findings }: BuiltLibrary) =>
  findings.filter(({ severity }) => severity === 'error');

function newErrors({ before, after }: Pair): Finding[] {
  const identityOf = ({ rule, key }: Finding) =>
    before.isFirstFormat || after.isFirstFormat ? rule : key;
  const known = new Set(before.findings.map(identityOf));
  return errorsOf(after).filter((finding) => !known.has(identityOf(finding)));
}

/** What a listing lacks, so that no change in it can be seen. */
function gapsIn(built: BuiltLibrary, { hasAttributes }: Comparer): string[] {
  const { library, findings, isFirstFormat } = built;
  const names = [
    ...new Set(library.operators.filter(({ attributes }) => !attributes).map(qualifiedName)),
  ];
  const lacksAttributes = hasAttributes === true && names.length > 0;
  const shown =
    names.slice(0, mostNamed).join(', ') + (names.length > mostNamed ? ' and more' : '');
  const isPartial = ({ rule, severity }: Finding) =>
    rule === 'missing-dependency' && severity === 'info' && library.operators.length > 0;
  const gaps = findings.filter(isPartial).map(({ message }) => message);
  if (library.unknownOldestHost)
    gaps.push(`Its oldest ${library.unknownOldestHost} is not known, so that was not compared.`);
  if (isFirstFormat)
    gaps.push(
      `This listing does not record ${lacksAttributes ? 'attributes, ' : ''}GPU architectures or oldest hosts, so they were not compared. Save it again with this Opvet.`,
    );
  else if (lacksAttributes)
    gaps.push(`The attributes of ${shown} are not known, so they were not compared.`);
  return gaps;
}

function whyUnlisted(built: BuiltLibrary): SkippedFile[] {
  if (built.library.status === 'loaded') return [];
  const causes = [
    ...errorsOf(built)
      .slice(0, 1)
      .map(({ message }) => message),
    ...built.library.notes,
  ];
  const reason = [
    `${fileNameOf(built)} was not listed, so what it registers was not compared.`,
    ...causes.slice(0, 1),
  ].join(' ');
  return [{ path: fileOf(built), reason }];
}

export async function compareLibraries(pair: Pair): Promise<Comparison> {
  const { before, after } = pair;
  const [old, latest] = [before.library, after.library];
  const own = (alteration: Alteration): Entry => ['library', fileNameOf(after), alteration];
  const result = (entries: Entry[], rest: Partial<Comparison> = {}): Comparison => ({
    changes: entries.map((entry) => ({
      ...changeOf(latest.path, ...entry),
      savedIn: after.savedIn,
    })),
    findings: [],
    skipped: [],
    isWhole: true,
    ...rest,
  });

  if (old.status === 'loaded' && !['loaded', 'not-loaded'].includes(latest.status))
    return result(
      [
        own(breaking('unloadable', 'no longer loads.')),
        ...machineEntries(pair).filter(([subject]) => subject === 'host'),
      ],
      {
        findings: errorsOf(after),
      },
    );
  const skipped = [before, after].flatMap(whyUnlisted);
  if (skipped.length > 0)
    return result(old.kind === latest.kind ? machineEntries(pair) : [], {
      skipped,
      isWhole: false,
    });
  if (old.kind !== latest.kind)
    return result([
      own(
        breaking(
          'kind',
          `is a plugin for ${latest.runtime ?? ''}, and was one for ${old.runtime ?? ''}.`,
        ),
      ),
    ]);

  const comparer = (await profileOf(latest.kind)?.comparer?.()) ?? {};
  const findings = newErrors(pair);
  // A fault that the old listing lacks may be an old one, if its rule was off or not yet written.
  const faults = before.isFirstFormat || before.hidesFindings ? [] : findings;
  return result(
    [
      ...faults.map((finding) =>
        own(breaking(finding.key, `has a new error: ${firstSentence(finding)}`)),
      ),
      ...(comparer.library?.(old, latest) ?? []).map(own),
      ...registrationEntries(old, latest, comparer),
      ...machineEntries(pair),
    ],
    {
      findings,
      skipped: [before, after].flatMap((built) =>
        gapsIn(built, comparer).map((reason) => ({ path: fileOf(built), reason })),
      ),
    },
  );
}
