import type { ClientRequest, FuzzyFileSearchResponse, InitializeResponse, v2 } from '../generated';

/** The bindings tie each method to its parameters, but not to its result. */
interface Results {
  initialize: InitializeResponse;
  'account/login/cancel': v2.CancelLoginAccountResponse;
  'account/login/start': v2.LoginAccountResponse;
  'account/logout': v2.LogoutAccountResponse;
  'account/rateLimits/read': v2.GetAccountRateLimitsResponse;
  'account/read': v2.GetAccountResponse;
  'accountSession/list': v2.AccountSessionsResponse;
  'command/exec': v2.CommandExecResponse;
  'config/batchWrite': v2.ConfigWriteResponse;
  'config/mcpServer/reload': v2.McpServerRefreshResponse;
  'config/read': v2.ConfigReadResponse;
  'configRequirements/read': v2.ConfigRequirementsReadResponse;
  fuzzyFileSearch: FuzzyFileSearchResponse;
  'hooks/list': v2.HooksListResponse;
  'marketplace/add': v2.MarketplaceAddResponse;
  'marketplace/remove': v2.MarketplaceRemoveResponse;
  'marketplace/upgrade': v2.MarketplaceUpgradeResponse;
  'mcpServer/oauth/login': v2.McpServerOauthLoginResponse;
  'mcpServerStatus/list': v2.ListMcpServerStatusResponse;
  'model/list': v2.ModelListResponse;
  'permissionProfile/list': v2.PermissionProfileListResponse;
  'plugin/install': v2.PluginInstallResponse;
  'plugin/installed': v2.PluginInstalledResponse;
  'plugin/list': v2.PluginListResponse;
  'plugin/read': v2.PluginReadResponse;
  'plugin/uninstall': v2.PluginUninstallResponse;
  'remoteControl/client/list': v2.RemoteControlClientsListResponse;
  'remoteControl/disable': v2.RemoteControlDisableResponse;
  'remoteControl/enable': v2.RemoteControlEnableResponse;
  'remoteControl/pairing/start': v2.RemoteControlPairingStartResponse;
  'remoteControl/pairing/status': v2.RemoteControlPairingStatusResponse;
  'remoteControl/status/read': v2.RemoteControlStatusReadResponse;
  'review/start': v2.ReviewStartResponse;
  'skills/config/write': v2.SkillsConfigWriteResponse;
  'skills/list': v2.SkillsListResponse;
  'thread/approveGuardianDeniedAction': v2.ThreadApproveGuardianDeniedActionResponse;
  'thread/archive': v2.ThreadArchiveResponse;
  'thread/backgroundTerminals/clean': v2.ThreadBackgroundTerminalsCleanResponse;
  'thread/backgroundTerminals/list': v2.ThreadBackgroundTerminalsListResponse;
  'thread/backgroundTerminals/terminate': v2.ThreadBackgroundTerminalsTerminateResponse;
  'thread/compact/start': v2.ThreadCompactStartResponse;
  'thread/delete': v2.ThreadDeleteResponse;
  'thread/fork': v2.ThreadForkResponse;
  'thread/goal/clear': v2.ThreadGoalClearResponse;
  'thread/goal/get': v2.ThreadGoalGetResponse;
  'thread/goal/set': v2.ThreadGoalSetResponse;
  'thread/items/list': v2.ThreadItemsListResponse;
  'thread/list': v2.ThreadListResponse;
  'thread/loaded/list': v2.ThreadLoadedListResponse;
  'thread/name/set': v2.ThreadSetNameResponse;
  'thread/read': v2.ThreadReadResponse;
  'thread/resume': v2.ThreadResumeResponse;
  'thread/search': v2.ThreadSearchResponse;
  'thread/searchOccurrences': v2.ThreadSearchOccurrencesResponse;
  'thread/section/move': v2.ThreadSectionMoveResponse;
  'thread/settings/update': v2.ThreadSettingsUpdateResponse;
  'thread/start': v2.ThreadStartResponse;
  'thread/turns/list': v2.ThreadTurnsListResponse;
  'thread/unarchive': v2.ThreadUnarchiveResponse;
  'thread/unsubscribe': v2.ThreadUnsubscribeResponse;
  'threadSection/list': v2.ThreadSectionListResponse;
  'turn/interrupt': v2.TurnInterruptResponse;
  'turn/settings/update': v2.TurnSettingsUpdateResponse;
  'turn/start': v2.TurnStartResponse;
  'turn/steer': v2.TurnSteerResponse;
  'windowsSandbox/readiness': v2.WindowsSandboxReadinessResponse;
  'windowsSandbox/setupStart': v2.WindowsSandboxSetupStartResponse;
}

export type RpcMethod = keyof Results;
export type RpcResult<M extends RpcMethod> = Results[M];

type Declared<M extends RpcMethod> = Extract<ClientRequest, { method: M }>['params'];
/** Codex wants `{}` even where the bindings declare no parameters. */
export type RpcParams<M extends RpcMethod> = [Declared<M>] extends [undefined]
  ? Record<string, never>
  : NonNullable<Declared<M>>;
