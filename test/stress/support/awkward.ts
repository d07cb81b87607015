// Text that some program is likely to act on.

/** For a shell, a globber, the loader or a URL. It can be a file's name. */
export const awkwardName = `a b'c"d $HOME $& \${x} *?[e]{f,g}(h)!;i:j#k%20é日本😀`;

/** For an editor, a browser or a terminal. It can be a file's name too. */
export const markup =
  '$(zap)**b**<img src=x>[a](command:opvet.showLog)\x1b[31m\x07\x9b\u202e\u200f';

/** The same as a reader should see it. */
export const markupAsShown =
  '$(zap)**b**<img src=x>[a](command:opvet.showLog)\\x1b[31m\\x07\\x9b\\u202e\\u200f';

/** A C literal of the markup, with a byte after it that is not UTF-8. */
export const markupInC = `"${[...Buffer.from(markup), 0xff].map((byte) => `\\${byte.toString(8)}`).join('')}"`;
