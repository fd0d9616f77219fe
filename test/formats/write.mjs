import { runProgram } from '../../scripts/bootstrap.mjs';

runProgram('test/formats/write.ts');
