import { runtimeMarks } from '../apis/onnxruntime-spelling';
import { byName, cached } from '../cached';
import { type Catalog, nearest } from '../choose/catalog';
import { lowerBody } from '../read/lower-statement';
import type { Parse } from '../read/parser';
import type { Definitions } from '../reuse/inquiry';
import type {
  ClassDefinition,
  FunctionDefinition,
  Statement,
  TypeName,
  Unit,
} from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Exposure } from './loan-sites';
import { type EntriesByName, type Entry, noEntries, type Table } from './symbols';
import type { Type } from './types';

/** The place from which a name is looked up. */
export interface Viewpoint {
  unit: Unit;
  scope: string[];
}

const bodies = new WeakMap<FunctionDefinition, Statement>();

/** The project as one file's analysis sees it. */
export class Program {
  /** The statements that some run has executed. */
  readonly reached = new Set<Statement>();
  /** Those in an arm that a known condition, or the success of a call, did not choose. */
  readonly ruledOut = new Set<Statement>();
  /** The functions at which a run for loans has started. */
  readonly lenders = new Set<FunctionDefinition>();
  readonly resolvedTypes = new Map<TypeName, Type>();
  readonly references = new Map<TypeName, boolean>();
  readonly lineages = new Map<ClassDefinition, ClassDefinition[]>();
  readonly callees = new Map<FunctionDefinition, FunctionDefinition[]>();
  /** What a function does with loans, by how deep its helpers were looked into. */
  readonly exposures = new Map<FunctionDefinition, Exposure[]>();
  private readonly owners = new Map<FunctionDefinition, ClassDefinition | undefined>();
  private readonly methodLists = new Map<ClassDefinition, FunctionDefinition[]>();
  private readonly methodsByName = new Map<ClassDefinition, Map<string, FunctionDefinition[]>>();

  private readonly wrapperAnswers = new Map<Unit, Map<string, boolean>>();
  private readonly answers = noEntries();
  private readonly includedAnswers = new Map<Unit, EntriesByName>();
  private readonly runtimeUsers = new Map<Unit, boolean>();
  private readonly closures = new Map<Unit, Unit[]>();

  constructor(
    readonly catalog: Catalog,
    readonly symbols: Definitions,
    private readonly wrapperNames: Pick<Set<string>, 'has'>,
    private readonly parse: Parse,
  ) {}

  bodyOf(definition: FunctionDefinition): Statement {
    return cached(bodies, definition, () => lowerBody(definition, this.parse));
  }

  /** Whether a function of this name leads to the runtime or the loader. */
  isWrapper(name: string, unit: Unit): boolean {
    const names = cached(this.wrapperAnswers, unit, () => new Map<string, boolean>());
    return cached(names, name, () => {
      const { path } = unit.source;
      return this.wrapperNames.has(name) || this.wrapperNames.has(`${name} in ${path}`);
    });
  }

  usesRuntime(unit: Unit): boolean {
    return cached(this.runtimeUsers, unit, () =>
      this.catalog.closureMentions(unit.source.path, runtimeMarks),
    );
  }

  /** A unit and the parsed files that it includes. */
  visibleUnits(unit: Unit): Unit[] {
    return cached(this.closures, unit, () => {
      const files = [...this.catalog.closure(unit.source.path)];
      return files.flatMap((file) => this.symbols.units.get(file) ?? []);
    });
  }

  mayServe(definer: Unit, user: Unit): boolean {
    return this.catalog.mayServe(definer.source.path, user.source.path);
  }

  unitOf({ source }: Span): Unit | undefined {
    return this.symbols.units.get(source.path);
  }

  unitsMentioning(word: string): Unit[] {
    const files = [...this.catalog.filesMentioning(word)];
    return files.flatMap((file) => this.symbols.units.get(file) ?? []);
  }

  everywhere<Name extends Table>(table: Name, name: string): Entry<Name>[] {
    return cached(this.answers[table], name, () => {
      const key = `${table} ${name}` as const;
      return this.symbols.get<Name>(key);
    });
  }

  /** The definitions in a file and in what it includes. */
  included<Name extends Table>(table: Name, name: string, from: Unit): Entry<Name>[] {
    const known = cached(this.includedAnswers, from, noEntries)[table];
    return cached(known, name, () => this.symbols.includedBy(from.source.path, table, name));
  }

  /** The definitions in the file or its includes that `qualifiers::name` best fits. */
  visible<Name extends Table>(
    table: Name,
    name: string,
    qualifiers: string[],
    from: Viewpoint,
  ): Entry<Name>[] {
    const all = this.included(table, name, from.unit);
    const found =
      qualifiers.length > 0 ? all.filter(({ scope }) => endsWith(scope, qualifiers)) : all;
    return best(
      found,
      ({ scope, unit }) => 2 * sharedLength(scope, from.scope) + Number(unit === from.unit),
    );
  }

  /** Functions that need no object: the visible ones, or else those of the one nearest file. */
  functions(name: string, qualifiers: string[], from: Viewpoint): FunctionDefinition[] {
    const fits = (each: FunctionDefinition) =>
      qualifiers.length > 0 ? endsWith(each.scope, qualifiers.slice(-1)) : !this.classOf(each);
    const visible = this.visible('functions', name, qualifiers, from).filter(fits);
    if (visible.length > 0) return visible;
    const key = qualifiers.length > 0 ? `${qualifiers.at(-1) ?? ''}::${name}` : name;
    const linked = this.everywhere('functions', key).filter(
      (each) => !each.isStatic && fits(each) && this.mayServe(each.unit, from.unit),
    );
    const found = nearest(from.unit.source.path, linked, ({ unit }) => unit.source.path);
    return found.every(({ unit }) => unit === found[0]?.unit) ? found : [];
  }

  classOf(definition: FunctionDefinition): ClassDefinition | undefined {
    const name = definition.scope.at(-1);
    if (name && !this.owners.has(definition)) {
      this.owners.set(definition, this.visible('classes', name, [], definition)[0]);
    }
    return this.owners.get(definition);
  }

  /** A class's own methods of one name, or all of them. */
  methods(owner: ClassDefinition, name = ''): FunctionDefinition[] {
    const all = cached(this.methodLists, owner, () => {
      const { path } = owner.unit.source;
      const mayBeOwn = ({ unit }: FunctionDefinition) =>
        unit === owner.unit || this.catalog.closure(unit.source.path).has(path);
      return this.symbols
        .including(path, 'functions', `${owner.name}::`)
        .filter((each) => mayBeOwn(each) && this.classOf(each) === owner);
    });
    return name === ''
      ? all
      : (cached(this.methodsByName, owner, () => byName(all)).get(name) ?? []);
  }
}

/** A question whose answers are kept for as long as one file's analysis lasts. */
export function remembered<Key, Answer>(
  answer: (program: Program, key: Key) => Answer,
): (program: Program, key: Key) => Answer {
  const answers = new WeakMap<Program, Map<Key, Answer>>();
  return (program, key) => {
    const known = cached(answers, program, () => new Map<Key, Answer>());
    return cached(known, key, () => answer(program, key));
  };
}

export function insideOf({ unit, scope, name }: ClassDefinition): Viewpoint {
  return { unit, scope: [...scope, name] };
}

/** The items with the highest score. */
export function best<Item>(items: Item[], score: (item: Item) => number): Item[] {
  if (items.length < 2) return items;
  const scores = items.map(score);
  const highest = Math.max(...scores);
  return items.filter((_, index) => scores[index] === highest);
}

function endsWith(scope: string[], qualifiers: string[]): boolean {
  return qualifiers.every((name, index) => scope.at(index - qualifiers.length) === name);
}

/** Scopes that enclose the viewpoint count for a definition, and others against it. */
function sharedLength(scope: string[], viewpoint: string[]): number {
  return scope.reduce((sum, name) => sum + (viewpoint.includes(name) ? 1 : -1), 0);
}
