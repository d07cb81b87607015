import { cached } from '../cached';
import type { Catalog } from '../choose/catalog';
import type { Entry, Table } from '../lookup/symbols';
import type { Unit } from '../syntax/syntax';
import { type Answers, type Founded, subjectOf, type Topic } from './answers';
import { type ChosenFiles, fileOfWrapper } from './chosen-files';

/** The definitions of the chosen files. A narrow question parses fewer files, and its answer outlasts more edits. */
export interface Definitions {
  units: { get(file: string): Unit | undefined };
  get<Name extends Table>(key: `${Name} ${string}`): Entry<Name>[];
  /** Those in a file and in what it includes. */
  includedBy<Name extends Table>(file: string, table: Name, name: string): Entry<Name>[];
  /** Those in a header and in what includes it. */
  including<Name extends Table>(header: string, table: Name, name: string): Entry<Name>[];
  /** All the functions of a name, or if there are more than `most`, those that `includedBy` gives. */
  fewOrIncludedBy(file: string, name: string, most: number): Entry<'functions'>[];
}

/** The project as the work on one file sees it. There is no other way in, so every question is noted. */
export class Inquiry {
  private readonly asked = new Map<Topic, Set<string>>();

  constructor(
    private readonly files: Catalog,
    private readonly chosen: ChosenFiles,
  ) {}

  readonly catalog: Catalog = {
    mentions: (file, word) => {
      // The text says as much, and outlasts edits to other files.
      const isRead = this.asked.get('text')?.has(file) && this.chosen.isAsCatalogued(file);
      if (!isRead) this.note('filesMentioning', word);
      return this.files.mentions(file, word);
    },
    filesMentioning: (word) => this.files.filesMentioning(this.note('filesMentioning', word)),
    closure: (file) => this.files.closure(this.note('closure', file)),
    closureMentions: (file, [...words]) => {
      this.note('closureMentions', subjectOf(file, ...words));
      return this.files.closureMentions(file, words);
    },
    mayServe: (definer, user) => {
      this.note('mayServe', subjectOf(definer, user));
      return this.files.mayServe(definer, user);
    },
    includersOf: (header) => this.files.includersOf(this.note('includersOf', header)),
    missingIncludes: (file) => this.files.missingIncludes(this.note('missingIncludes', file)),
    implementationsOf: (header) =>
      this.files.implementationsOf(this.note('implementationsOf', header)),
  };

  readonly definitions: Definitions = {
    units: { get: (file) => this.chosen.unitOf(this.note('text', file)) },
    get: (key) => this.entriesIn(this.chosen.definersOf(this.note('definers', key)), key),
    includedBy: (file, table, name) => {
      const key = `${table} ${name}` as const;
      const definers = this.chosen.definersOf(key);
      const closure = this.files.closure(this.note('includedTexts', file));
      return this.entriesIn(
        definers.filter((each) => closure.has(each)),
        key,
      );
    },
    including: (header, table, name) => {
      const key = `${table} ${name}` as const;
      this.note('definersIncluding', subjectOf(key, header));
      return this.entriesIn(
        this.chosen.definersOf(key).filter((each) => this.files.closure(each).has(header)),
        key,
      );
    },
    fewOrIncludedBy: (file, name, most) => {
      const key = `functions ${name}` as const;
      this.note('hasFew', subjectOf(key, String(most)));
      return this.chosen.countOf(key) <= most
        ? this.definitions.get<'functions'>(key)
        : this.definitions.includedBy(file, 'functions', name);
    },
  };

  readonly wrapperNames = {
    has: (name: string) => {
      const file = fileOfWrapper(name);
      this.note(file ? 'wrappersIn' : 'wrapper', file ?? name);
      return this.chosen.wrapperNames.has(name);
    },
  };

  note(topic: Topic, subject: string): string {
    cached(this.asked, topic, () => new Set<string>()).add(subject);
    return subject;
  }

  conclude<Result>(result: Result, answers: Answers): Founded<Result> {
    const basis = [...this.asked].flatMap(([topic, subjects]) =>
      Array.from(subjects, (subject) => answers.to(topic, subject)),
    );
    return { result, basis };
  }

  private entriesIn<Name extends Table>(files: string[], key: `${Name} ${string}`): Entry<Name>[] {
    if (files.length === 0) return [];
    return files.flatMap((file) => this.chosen.entriesOf<Name>(this.note('text', file), key));
  }
}
