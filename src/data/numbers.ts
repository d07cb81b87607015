/** Such as `12,345`. toLocaleString would take longer to start than a whole listing takes. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
