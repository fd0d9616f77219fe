export { AccountServer, type UnavailableReason } from './account-server';
export { passesVariable, variablesSetBy } from './permissions/environment-policy';
export { readFolderConfig, type FolderConfig } from './permissions/folder-config';
export {
  canWriteWorkspace,
  deniedPaths,
  flattenProfile,
  isBuiltIn,
  withRules,
  WORKSPACE,
  type PermissionProfile,
} from './permissions/permission-profiles';
export { withoutCovered } from './permissions/covered-rules';
export { explainLinkFailure } from './permissions/link-failure';
export { listedProfile, ONLY_LISTED_PROFILES, type ListedProfile } from './permissions/listed-profile';
export { PolicyResolver, type PolicyResolverParts } from './permissions/policy-resolver';
export { escapeGlob, privatePaths, withPrivatePaths, type PrivateFolders } from './permissions/private-paths';
export { readProbeScript } from './permissions/read-probe';
export { ReadRules } from './permissions/read-rules';
export {
  checkSandbox,
  setUpWindowsSandbox,
  type SandboxStatus,
  type WindowsSandboxMode,
} from './permissions/sandbox';
export { inListedSandbox, inSandbox, type Invocation } from './permissions/sandbox-command';
export { loginShellSets, NESTED_SHELL, NO_LOGIN_SHELL, NO_STARTUP_FILES } from './permissions/shell-profile';
export { setTrust } from './permissions/trust';
export { readPromptCatalog, readPromptConfig, type PromptCatalog } from './requests/base-prompts';
export { readConfig, type CodexConfig } from './requests/codex-config';
export { providerOverrides, useProviderKey, writeModelCatalog } from './requests/custom-provider';
export {
  loginWithApiKey,
  logout,
  onAccountChange,
  readAccount,
  readWorkspaceId,
  startLogin,
  type LoginPage,
  type LoginStatus,
  type PendingLogin,
} from './requests/login';
export { checkServers, reloadServers, signInToServer, type ServerReport } from './requests/mcp-servers';
export { findFiles, listEnabledPlugins, listSkills } from './requests/mentions';
export type { ModelCatalog } from './requests/models';
export { toCodexNotice, type CodexNotice, type FilePosition } from './requests/notices';
export { PluginClient } from './requests/plugins';
export { hideKeyInFailures, providerWords } from './requests/provider-words';
export { onQuota, readQuota } from './requests/quota';
export { RemoteControl, type RemoteClient, type RemoteStatus } from './requests/remote-control';
export { readSkills, setSkillEnabled } from './requests/skills';
export {
  readToolConfig,
  setMcpServer,
  setMcpServerEnabled,
  setPluginEnabled,
  turnPluginsOn,
} from './requests/tool-config';
export { DisconnectedError, RefusedError, type Connection } from './rpc/connection';
export { OLDEST_VERSION } from './rpc/version';
export { ActiveServer } from './server/active-server';
export { DatabaseKeepAlive } from './server/database-keep-alive';
export { parseEndpoint } from './server/endpoint';
export type { LaunchSpec } from './server/launch-spec';
export { startListeningServer, type ListeningServer } from './server/listening-server';
export { CRASH_WINDOW_MS } from './server/restarts';
export { registeredServers, registerServer, resolveServerTarget } from './server/server-registry';
export {
  CrashLimitError,
  ServerSupervisor,
  type CodexServer,
  type ServerLink,
  type ServerStatus,
} from './server/server-supervisor';
export { connectSocket, UnreachableError } from './server/socket';
export { spawnAppServer } from './server/stdio';
export { withTemporaryServer } from './server/temporary-server';
export { runTui } from './server/tui';
export { deleteThreads } from './threads/delete-threads';
export {
  ExternalServerClient,
  PROBE_TIMEOUT_MS,
  type ExternalThread,
  type ExternalTurnState,
} from './threads/external-server-client';
export type { LiveThread } from './threads/live-thread';
export { endOrphanedCalls } from './threads/orphaned-calls';
export { sideRequest, type SideRequest } from './threads/side-request';
export { type PricingKey, type ThreadEvent, type TranscriptEvent } from './threads/thread-events';
export {
  LIST_PAGE,
  ThreadHistory,
  type StoredTurns,
  type ThreadMatch,
  type ThreadPage,
  type ThreadSummary,
} from './threads/thread-history';
export { OtherProviderError, ThreadMissingError, type ThreadSettings } from './threads/thread-loader';
export { ThreadTransfer } from './threads/thread-transfer';
export type { CallKind, TimeSpan, ToolUse } from './threads/tool-use';
export type { RuleRequest } from './translation/rule-request';
export type { ToolSpec } from './translation/agent-tools';
export { revertPatch, type AppliedPatch } from './translation/file-edits';
export { MAX_CONTEXT_BYTES, type TurnMessage } from './translation/turn-input';
