// A row of the Operators view, as plain data.
import type { Tooltip } from './tooltip';

/** Text is as the library gave it. The view makes it inert. */
export interface Row {
  label: string;
  description?: string;
  /** A stock icon's id. */
  icon?: string;
  tone?: 'error' | 'warning' | 'info' | 'passed' | 'added' | 'changed';
  tooltip?: Tooltip;
  click?: { command: `opvet.${string}`; argument?: unknown };
  children?: Row[];
  collapsed?: boolean;
  /** When this changes, `collapsed` applies afresh in place of what the user chose. */
  phase?: string;
  /** Decides which actions the menus offer, on a row that is no library. */
  menu?: 'model' | 'dependency.stray' | 'operator' | 'comparison';
  /** The library, on the row of its changes. */
  comparison?: string;
  /** What Run Operator… runs, on a row with that menu. */
  operator?: { library: string; id: string };
}

export function errorRow(message: string): Row {
  const click = { command: 'opvet.showLog' } as const;
  return {
    label: message,
    icon: 'error',
    tone: 'error',
    tooltip: { paragraphs: [message] },
    click,
  };
}
