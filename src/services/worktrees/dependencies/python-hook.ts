import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { Move } from './path-moves';

const MOVES_VARIABLE = 'WHEELHOUSE_PYTHON_MOVES';
const HOOK_FOLDER = 'wheelhouse-python';

/**
 * A `sitecustomize.py`. An editable install points at the original project, through a `.pth` file or a finder of
 * setuptools or Hatch. This points it at the copy, and then runs the module that it has hidden.
 */
const PYTHON_HOOK = `def _use_the_copy():
    import importlib.machinery, json, os, sys

    def is_inside(folder, path):
        return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder + os.sep))

    def move(path):
        for original, copy in json.loads(os.environ.get("${MOVES_VARIABLE}", "[]")):
            real, python = os.path.realpath(path), os.path.realpath(sys.base_prefix)
            is_installed = "site-packages" in real or is_inside(original, python) and is_inside(python, real)
            is_other = is_installed or is_inside(copy, real) or os.path.basename(real) == "${HOOK_FOLDER}"
            if path and is_inside(original, real) and not is_other:
                path = copy + real[len(original):]
        return path

    sys.path[:] = [move(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") or name == "editables.redirector":
            finder = getattr(module, "RedirectingFinder", None)
            mapping = getattr(module, "MAPPING", None) or getattr(finder, "_redirections", {})
            mapping.update({package: move(path) for package, path in mapping.items()})
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [move(path) for path in paths]

    others = [path for path in sys.path if os.path.basename(path) != "${HOOK_FOLDER}"]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden and hidden.loader:
        hidden.loader.exec_module(sys.modules[__name__])


_use_the_copy()
`;

/** Returns the folder that it has made in `parent`. */
export async function writePythonHook(parent: string): Promise<string> {
  const folder = join(parent, HOOK_FOLDER);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'sitecustomize.py'), PYTHON_HOOK);
  return folder;
}

/** With these, any Python imports the copy. The move follows those that `env` has, as in a copy of a worktree. */
export function pythonHookVariables(
  hook: string,
  move: Move,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  const earlier = JSON.parse(env[MOVES_VARIABLE] || '[]') as Move[];
  return {
    [MOVES_VARIABLE]: JSON.stringify([...earlier, move]),
    PYTHONPATH: [hook, ...(env.PYTHONPATH ? [env.PYTHONPATH] : [])].join(delimiter),
  };
}
