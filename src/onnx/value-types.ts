import type { TypeCode } from './graph';
import { cutMark } from './wire';

/** Roughly the bytes that names may take. Past that, a type is just not known. */
const mostBytes = 32 * 1024 * 1024;
const bytesPerEntry = 80;

/** The element types of a graph's values. A subgraph also sees those of the graphs around it. */
export class ValueTypes {
  private readonly types = new Map<string, TypeCode>();
  private used: number;

  /** A function `isClosed`: it sees nothing of its caller, with which it still shares the limit. */
  constructor(
    private readonly outer?: ValueTypes,
    private readonly isClosed = false,
  ) {
    this.used = outer?.used ?? 0;
  }

  get(name: string): TypeCode {
    return this.types.get(name) ?? (this.isClosed ? 0 : (this.outer?.get(name) ?? 0));
  }

  /** The first type that is known for a name stays. */
  add(name: string, type: TypeCode): void {
    if (!name || name.endsWith(cutMark) || this.types.get(name)) return;
    // An unknown type is kept only to hide an outer value of the same name.
    if (!type && !this.get(name)) return;
    this.used += bytesPerEntry + name.length;
    if (this.used < mostBytes) this.types.set(name, type);
  }
}
