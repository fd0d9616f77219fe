import { runProgram } from './bootstrap.mjs';

runProgram('scripts/test/install.ts');
