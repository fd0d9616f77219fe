import js from '@eslint/js';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import globals from 'globals';
import { join } from 'node:path';
import typescript from 'typescript-eslint';
import { importsRule } from './scripts/lint/imports-rule.mjs';

const wire = {
  group: ['**/generated', '**/generated/**'],
  message: 'Only services/codex/protocol knows the wire.',
};
const editor = { group: ['vscode'], message: 'Only src/extension talks to VS Code.' };
const node = { group: ['node:*'], message: 'This code also runs in the webview.' };
const programs = {
  group: ['execa', 'which-command', 'child_process', 'node:child_process'],
  message: 'Use services/platform/process/programs, which never takes a program from the project.',
};
const wholeZod = {
  selector: "ImportDeclaration[source.value='zod'] > ImportSpecifier[imported.name='z']",
  message: 'Write `import * as z`, from which the build can drop what is unused.',
};
const layers = (...names) => ({
  regex: `^(\\.\\./)+(${names.join('|')})/`,
  message: 'Imports run one way: extension and cli > services > shared < webview.',
});
const forbid = (folder, ...patterns) => ({
  files: [`src/${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns: [programs, ...patterns] }] },
});

export default defineConfig(
  includeIgnoreFile(join(import.meta.dirname, '.gitignore')),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx,mts}'], extends: [typescript.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { wheelhouse: { rules: { imports: importsRule } } },
    rules: {
      'wheelhouse/imports': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', wholeZod],
    },
  },
  {
    // Codex and the Markdown parser have many more cases than we handle, and a newer version may add some.
    files: ['src/services/codex/protocol/**/*.ts', 'src/webview/markdown/**/*.tsx'],
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  forbid('shared', wire, editor, node, layers('services', 'extension', 'webview', 'cli')),
  forbid('webview', wire, editor, node, layers('services', 'extension', 'cli')),
  forbid('services', wire, editor, layers('extension', 'webview', 'cli')),
  forbid('services/codex/protocol', editor, layers('extension', 'webview', 'cli')),
  forbid('extension', wire, layers('webview', 'cli')),
  forbid('cli', wire, editor, layers('extension', 'webview')),
  { files: ['src/services/platform/process/programs.ts'], rules: { 'no-restricted-imports': 'off' } },
);
