import type { ZodMiniType } from 'zod/mini';
import type { Alteration, ChangeSubject } from '../data/change';
import type { Library } from '../data/library';
import type { ListedOperator, Operator } from '../data/operator';

/** The operators that share a name. */
export type Namesakes<Each = Operator> = [Each, ...Each[]];

/** What only a runtime knows of how two builds of its plugins differ. */
export interface Comparer<Each extends ListedOperator = ListedOperator> {
  /** What an operator in a saved listing must have, besides what those of all runtimes do. */
  savedOperator?: ZodMiniType;
  /** For an operator that both builds have, and that is not the same in both. */
  operator?(before: Namesakes<Each>, after: Namesakes<Each>): Alteration[];
  /** For the library as a whole. */
  library?(before: Library, after: Library): Alteration[];
  /** The sections whose items a host relies on, by title. */
  sections?: Record<string, ChangeSubject>;
  /** Whether its operators have attributes, which are learnt. */
  hasAttributes?: boolean;
}
