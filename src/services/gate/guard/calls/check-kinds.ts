import type { Check } from '../../profiles/profile-types';
import type { CheckKind, CheckScope } from '../baseline';
import { isTestCode } from '../path-patterns';
import { followCheck } from './find-calls';
import { operandsOf, programKind, programName } from './programs';

const RUNNER =
  /^(ava|bats|ctest|jasmine|jest|karma|mocha|nose2|pytest|rspec|tape?|tox|unittest|uvu|vitest)\b|^(bun|cargo|deno|dotnet|go) (nextest|test)\b|\s--test(\s|$)/;
/** These read the code, and neither run nor write it. */
const STATIC =
  /^(biome|black|dprint|eslint|flake8|gofmt|goimports|golangci-lint|isort|knip|mypy|oxlint|prettier|pylint|pyright|ruff|rustfmt|shellcheck|standard|staticcheck|stylelint|xo)\b|^(cargo (check|clippy|fmt)|go vet)\b|^(vue-)?tsc\b.*--noEmit/;
const BUILD = /^(babel|esbuild|rollup|tsup|(vue-)?tsc|unbuild|webpack)\b|^(cargo|go|next|vite) build\b/;
const HOUSEKEEPING = /^(\[|cd|echo|exit|export|mkdir|printf|rimraf|rm|set|test|true)( |$)/;

/** Tells from its commands what a check does, so that an experiment can leave out those that it does not need. */
export function describeCheck(folder: string, check: Check, files: readonly string[]): CheckScope {
  const { commands, called, scripts } = followCheck(folder, check, files);
  const lines = commands.flatMap(([program = '', ...args]) => {
    const kind = programKind(program);
    const line = [programName(program), ...args].join(' ');
    const callsModule = kind === 'interpreter' && args.includes('-m');
    const onlyCallsOthers =
      callsModule || (kind && kind !== 'interpreter' && kind !== 'runner') || scripts.includes(program);
    return RUNNER.test(line) ||
      !(onlyCallsOthers || HOUSEKEEPING.test(line) || operandsOf([program]).length === 0)
      ? [line]
      : [];
  });
  const tests = called.filter(isTestCode);
  return { kind: tests.length > 0 ? 'tests' : kindOf(lines), called };
}

function kindOf(lines: readonly string[]): CheckKind {
  if (lines.some((line) => RUNNER.test(line))) return 'tests';
  if (lines.length === 0 || !lines.every((line) => STATIC.test(line) || BUILD.test(line))) return 'unknown';
  return lines.every((line) => STATIC.test(line)) ? 'static' : 'build';
}
