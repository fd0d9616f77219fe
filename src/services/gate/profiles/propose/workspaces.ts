import { join } from 'node:path';
import picomatch from 'picomatch';
import { openProject, type ProjectFolder } from './project-folder';

const MAX_DEPTH = 4;

/** The `packages` list of pnpm-workspace.yaml, written on one line or with an entry on each. */
export function pnpmPatterns(yaml: string): string[] {
  const text = yaml.replace(/\r/g, '').replace(/(^|[ \t])#.*/gm, '');
  const [, inline, block = ''] = /^packages *:\s*?(?:\[([^\]]*)\]|((?:\n(?:[ \t-].*)?)+))/m.exec(text) ?? [];
  const entries = inline?.split(',') ?? block.split('\n').map((line) => line.replace(/^\s*-/, ''));
  return entries.map((entry) => entry.trim().replace(/^(['"])(.*)\1$/, '$2')).filter(Boolean);
}

/** The folders that match these globs and have a package.json. A glob with a leading `!` excludes. */
export async function findPackages(
  root: ProjectFolder,
  patterns: readonly string[],
): Promise<ProjectFolder[]> {
  const globs = patterns.map((glob) => glob.replace(/^(!?)\.\//, '$1').replace(/\/$/, '')).filter(Boolean);
  const included = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(included, { ignore });
  const depths = included.map((glob) => (glob.includes('**') ? MAX_DEPTH : glob.split('/').length));

  async function below(parent: ProjectFolder, prefix: string, depth: number): Promise<ProjectFolder[]> {
    if (depth === 0) return [];
    const found: ProjectFolder[] = [];
    for (const name of parent.names.filter((each) => !/^\.|^node_modules$/.test(each))) {
      const child = await openProject(join(parent.path, name));
      if (child.names.includes('package.json') && matches(prefix + name)) found.push(child);
      found.push(...(await below(child, `${prefix}${name}/`, depth - 1)));
    }
    return found;
  }
  return below(root, '', Math.max(0, ...depths));
}
