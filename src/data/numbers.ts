/** Such as `12,345`. toLocaleString would take longer to start than a whole listing takes. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** For sorting names with numbers in them, such as `2.9` and `2.34`. */
export function compareVersions(first: string, second: string): number {
  const [these, those] = [first.match(/\d+/g) ?? [], second.match(/\d+/g) ?? []];
  const at = these.findIndex((part, index) => Number(part) !== Number(those[index] ?? 0));
  return at < 0 ? these.length - those.length : Number(these[at]) - Number(those[at] ?? 0);
}
