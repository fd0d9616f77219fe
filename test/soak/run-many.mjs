import { runProgram } from '../../scripts/bootstrap.mjs';

runProgram('test/soak/many-runs-main.ts');
