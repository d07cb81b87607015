import { plainLine } from '../../../report/plain';

type Child = Node | string | false | undefined;

/** Strings become text nodes and attribute values, so nothing from a library is read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, plainLine(value));
  for (const child of children)
    if (child) made.append(typeof child === 'string' ? plainLine(child) : child);
  return made;
}

export function button(label: string, attributes: Record<string, string>, onClick: () => void) {
  const made = element('button', attributes, [label]);
  made.addEventListener('click', onClick);
  return made;
}
