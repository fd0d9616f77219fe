import type { Answer, Decision, FieldValue, Prompt } from '../../../../shared/prompts';
import type { FileEdit } from '../../../../shared/transcript';
import type { ServerRequest, v2 } from '../generated';
import { toFormFields } from './elicitation';
import { toRuleRequest, type RuleRequest } from './rule-request';
import { unwrapShell } from './shell-command';

/** A request from Codex as a prompt for the user, with the function that turns their answer into the response. */
export interface PromptRequest {
  readonly threadId: string;
  readonly prompt: Prompt;
  readonly ruleRequest?: RuleRequest;
  /** Throws if the answer does not fit the prompt. */
  readonly reply: (answer: Answer) => object;
}

const ALL_DECISIONS = ['accept', 'acceptForSession', 'decline', 'cancel'] as const;

/** Returns undefined for a request that is not meant for a person, or that we cannot show. */
export function toPrompt(
  { method, params }: ServerRequest,
  id: string,
  editsOf: (itemId: string) => readonly FileEdit[],
): PromptRequest | undefined {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandApproval(id, params);
    case 'item/fileChange/requestApproval':
      return fileChangeApproval(id, params, editsOf(params.itemId));
    case 'item/permissions/requestApproval':
      return permissionsApproval(id, params);
    case 'item/tool/requestUserInput':
      return questions(id, params);
    case 'mcpServer/elicitation/request':
      return elicitation(id, params);
    default:
      return undefined;
  }
}

function commandApproval(id: string, params: v2.CommandExecutionRequestApprovalParams): PromptRequest {
  const { threadId, availableDecisions, networkApprovalContext: network } = params;
  // Declining works even where Codex does not list it.
  const decisions = ALL_DECISIONS.filter(
    (decision) => decision === 'decline' || (availableDecisions?.includes(decision) ?? true),
  );
  const grants = describeGrants(params.additionalPermissions);
  const ruleRequest = decisions.includes('accept') ? toRuleRequest(params, grants) : undefined;
  const hosts = network ? [`Connect to ${network.host}`] : [];
  const prompt: Prompt = {
    kind: 'command',
    id,
    decisions,
    reason: params.reason ?? undefined,
    command: unwrapShell(params.command ?? ''),
    folder: params.cwd ?? undefined,
    grants: [...hosts, ...grants],
  };
  return {
    threadId,
    prompt,
    ruleRequest,
    reply: (answer) => ({ decision: requireDecision(answer, decisions) }),
  };
}

function fileChangeApproval(
  id: string,
  { threadId, reason, grantRoot }: v2.FileChangeRequestApprovalParams,
  edits: readonly FileEdit[],
): PromptRequest {
  const grants = grantRoot ? [`Write under ${grantRoot}`] : [];
  return {
    threadId,
    prompt: { kind: 'fileChange', id, decisions: ALL_DECISIONS, reason: reason ?? undefined, edits, grants },
    reply: (answer) => ({ decision: requireDecision(answer, ALL_DECISIONS) }),
  };
}

function permissionsApproval(id: string, params: v2.PermissionsRequestApprovalParams): PromptRequest {
  const { threadId, reason, permissions } = params;
  const decisions: readonly Decision[] = ['accept', 'acceptForSession', 'decline'];
  const { network, fileSystem } = permissions;
  const asked = { network: network ?? undefined, fileSystem: fileSystem ?? undefined };
  const grants = describeGrants(permissions);
  return {
    threadId,
    prompt: { kind: 'permissions', id, decisions, reason: reason ?? undefined, grants },
    reply(answer): v2.PermissionsRequestApprovalResponse {
      const decision = requireDecision(answer, decisions);
      const scope = decision === 'acceptForSession' ? 'session' : 'turn';
      return { permissions: decision === 'decline' ? {} : asked, scope };
    },
  };
}

function questions(id: string, params: v2.ToolRequestUserInputParams): PromptRequest {
  const asked = params.questions.map((question) => ({
    id: question.id,
    header: question.header,
    text: question.question,
    options: question.options ?? [],
    allowsOther: question.isOther,
    secret: question.isSecret,
  }));
  return {
    threadId: params.threadId,
    prompt: { kind: 'questions', id, questions: asked },
    reply(answer): v2.ToolRequestUserInputResponse {
      const answers = Object.entries(answerValues(answer) ?? {}).map(
        ([questionId, value]) => [questionId, { answers: [value].flat().map(String) }] as const,
      );
      return { answers: Object.fromEntries(answers) };
    },
  };
}

function elicitation(id: string, params: v2.McpServerElicitationRequestParams): PromptRequest | undefined {
  if (params.mode !== 'form' && params.mode !== 'url') return undefined;
  const asked =
    params.mode === 'form' ? { fields: toFormFields(params.requestedSchema) } : { url: params.url };
  const input = (params._meta as { tool_params?: unknown } | null)?.tool_params;
  return {
    threadId: params.threadId,
    prompt: {
      kind: 'elicitation',
      id,
      server: params.serverName,
      message: params.message,
      fields: [],
      input: input === undefined ? undefined : JSON.stringify(input, null, 2),
      ...asked,
    },
    reply(answer) {
      const content = answerValues(answer);
      return { action: content ? 'accept' : 'decline', content: content ?? null, _meta: null };
    },
  };
}

function requireDecision(answer: Answer, offered: readonly Decision[]): Decision {
  if (answer.kind === 'decision' && offered.includes(answer.decision)) return answer.decision;
  throw new Error('Codex did not offer that answer.');
}

/** Returns undefined if the person declined. */
function answerValues(answer: Answer): Readonly<Record<string, FieldValue>> | undefined {
  if (answer.kind === 'values') return answer.values;
  return requireDecision(answer, ['accept', 'decline', 'cancel']) === 'accept' ? {} : undefined;
}

export function describeGrants(permissions: v2.RequestPermissionProfile | null | undefined): string[] {
  const files = permissions?.fileSystem;
  const verbs: Readonly<Record<string, string>> = { read: 'Read', write: 'Write' };
  const grants = [
    ...(permissions?.network?.enabled ? ['Use the network'] : []),
    ...(files?.read ?? []).map((path) => `Read ${path}`),
    ...(files?.write ?? []).map((path) => `Write ${path}`),
    ...(files?.entries ?? []).map(({ access, path }) => `${verbs[access] ?? 'Deny'} ${describePath(path)}`),
  ];
  return [...new Set(grants)];
}

function describePath(path: v2.FileSystemPath): string {
  if (path.type === 'path') return path.path;
  if (path.type === 'glob_pattern') return path.pattern;
  const { value } = path;
  if (value.kind === 'root') return 'the whole file system';
  const name = value.kind === 'unknown' ? value.path : value.kind.replaceAll('_', ' ');
  return 'subpath' in value && value.subpath ? `${name}/${value.subpath}` : name;
}
