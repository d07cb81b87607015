/** How a runtime runs its operators. */
export type Runner = object;
