// The names by which an MXNet extension, and a host that loads one, are recognised.

/** The macro with which an extension registers an operator. */
export const extensionMark = 'REGISTER_OP';

/** A registry that keeps a library's code for as long as the process lives. */
export const permanentRegistry = {
  registry: { runtime: 'MXNet', keeps: 'operators, partitioners and passes' },
  /** The symbols through which a host reads the registrations, and their macros. */
  symbols: /^(_(op|part|pass)Reg(Size|Get)|MXLIB_(OP|PART|PASS)REG\w+_STR)$/,
  /** Those of them that only count, and so take nothing. */
  counters: /size/i,
} as const;
