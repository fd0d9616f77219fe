import { runProgram } from '../../scripts/bootstrap.mjs';

runProgram('test/soak/main.ts');
