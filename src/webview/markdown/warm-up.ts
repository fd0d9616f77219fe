import { parse } from './parse';

const SAMPLES = [
  'A **b** *c* _d_ `e` [f](g.ts) https://h.example.\nI\n',
  '# A\n\n- b\n  1. c\n\n> d\n',
  '| a | b |\n|---|---|\n| c | d |\n',
];

/**
 * Has the browser compile the parser and its patterns while nothing else happens. Left to the first words of a
 * reply, that takes most of a 50 ms task. A pattern gets its machine code on its second run.
 */
export function warmUpMarkdown(): void {
  for (const sample of [...SAMPLES, ...SAMPLES]) requestIdleCallback(() => parse(sample, '', true));
}
