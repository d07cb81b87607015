import type { FromPage } from '../protocol';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

export const host = acquireVsCodeApi();
