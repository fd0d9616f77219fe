import type { Scene } from '../scene';
import { currency } from './currency';
import { explain } from './explain';
import { fixTest } from './fix-test';
import { gatedRun } from './gated-run';
import { monitor } from './monitor';
import { receipt } from './receipt';
import { schedule } from './schedule';
import { tidy } from './tidy';
import { walkAway } from './walk-away';

/** The first scene whose keywords match a message plays. */
export const SCENES: readonly Scene[] = [
  walkAway,
  gatedRun,
  monitor,
  schedule,
  fixTest,
  receipt,
  currency,
  tidy,
  explain,
];
