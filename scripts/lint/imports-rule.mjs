// The ESLint rule that enforces folder-order.mjs.
import { statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { FEATURE, FOLDER_ORDER } from './folder-order.mjs';

const ROOT = join(import.meta.dirname, '..', '..');

/** Why one file may not import another, if it may not. Both paths are relative to the repository's root. */
export function importProblem(from, to) {
  const [source, target] = [from.split('/'), to.split('/')];
  const depth = source.findIndex((name, index) => name !== target[index]);
  const parent = source.slice(0, depth).join('/');
  const order = FOLDER_ORDER[parent]?.split(' ') ?? [];
  const rank = (path) => {
    if (order.includes(path[depth])) return order.indexOf(path[depth]);
    return depth === path.length - 1 ? Infinity : order.length;
  };
  const [own, other] = [rank(source), rank(target)];
  // Imports between the layers have a rule of their own.
  if (depth > 1 && own !== Infinity && other >= own)
    return `${source[depth]} may not import ${target[depth]}. See the order of ${parent} in scripts/lint/folder-order.mjs.`;
  const [feature] = FEATURE.exec(to) ?? [];
  if (feature && !from.startsWith(feature) && !to.endsWith('/index.ts'))
    return `Import this from ${feature}index.ts, the feature's public entry.`;
  return undefined;
}

export const importsRule = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, '/');
    function check({ source }) {
      if (!String(source?.value).startsWith('.')) return;
      const base = resolve(dirname(context.filename), source.value);
      const file = [`${base}.ts`, `${base}.tsx`, join(base, 'index.ts'), base].find(isFile);
      const message = file && importProblem(fromRoot(context.filename), fromRoot(file));
      if (message) context.report({ node: source, message });
    }
    return {
      'ImportDeclaration, ImportExpression, TSImportType': check,
      'ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};

function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
