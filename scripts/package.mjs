import { runProgram } from './bootstrap.mjs';

runProgram('scripts/package/main.ts');
