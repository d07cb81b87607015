/** The macros that define a namespace. A process may run only one for each. */
export const namespaceMacros = ['TORCH_LIBRARY', 'STABLE_TORCH_LIBRARY'];

/** What any number of blocks may use in their place follows a macro's name with this. */
export const fragmentSuffix = '_FRAGMENT';

/** A file with one of these is the main file of a Python module. */
export const moduleMark = /\b(PYBIND11_MODULE|PyInit_\w+)\s*\(/;

/** The name in a call that defines an operator. */
export const definitionCall = /\.\s*def\s*\(\s*(?:\w+\s*\(\s*)?"(?:\w+::)?([\w.]+)/g;
