import { runProgram } from '../../scripts/bootstrap.mjs';

runProgram('test/bench/main.ts');
