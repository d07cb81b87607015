// The second click of a double click on a row's + lands on whatever has taken its place.

const doubleClickMilliseconds = 350;

let lastClick = -Infinity;

export function noteLoadClick(): void {
  lastClick = performance.now();
}

export const isSecondClick = () => performance.now() - lastClick < doubleClickMilliseconds;
