/** The editor or a test runner sets these. They would change how a child's Node or Electron behaves. */
const HOST_VARIABLES =
  /^(ELECTRON_(RUN_AS_NODE|NO_ASAR)|NODE_(TEST_CONTEXT|TEST_WORKER_ID|CHANNEL_.*|UNIQUE_ID)|VSCODE_(?!GIT_|IPC_HOOK_CLI).*)$/i;
/** Git sets these for its hooks and its editor. They would aim a command at that repository, wherever it runs. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/i;

export function withoutHostVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(HOST_VARIABLES, env);
}

export function withoutRepositoryVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(REPOSITORY_VARIABLES, env);
}

function without(names: RegExp, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}
