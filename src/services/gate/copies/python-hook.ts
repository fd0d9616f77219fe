import { EXPERIMENT_VARIABLE } from '../checks/collect/node-hook';

/**
 * The `sitecustomize.py` of a copy. An editable install points at the original project, through a `.pth` file or a
 * finder of setuptools or Hatch. This points it at the copy, and then runs the module that it has hidden.
 */
export const PYTHON_HOOK = `def _use_the_copy():
    import importlib.machinery, json, os, sys

    if "${EXPERIMENT_VARIABLE}" in os.environ:
        original, copy = json.loads(os.environ["${EXPERIMENT_VARIABLE}"])

        def move(path):
            real = os.path.realpath(path)
            is_source = (real + os.sep).startswith(original + os.sep) and "site-packages" not in real
            return copy + real[len(original):] if path and is_source else path

        sys.path[:] = [move(path) for path in sys.path]
        for name, module in list(sys.modules.items()):
            if name.startswith("__editable__") or name == "editables.redirector":
                finder = getattr(module, "RedirectingFinder", None)
                mapping = getattr(module, "MAPPING", None) or getattr(finder, "_redirections", {})
                mapping.update({package: move(path) for package, path in mapping.items()})
                for paths in getattr(module, "NAMESPACES", {}).values():
                    paths[:] = [move(path) for path in paths]

    others = [path for path in sys.path if os.path.abspath(path) != os.path.dirname(__file__)]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden and hidden.loader:
        hidden.loader.exec_module(sys.modules[__name__])


_use_the_copy()
`;
