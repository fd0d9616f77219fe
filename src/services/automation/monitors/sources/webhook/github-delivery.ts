// Reads the body of a delivery from GitHub, and makes an event of it.
import * as z from 'zod';
import { firstLine } from '../../../../../shared/format';
import type { MonitorEvent } from '../../../../../shared/monitors';
import { shownMarkdown } from './shown-markdown';

const MAX_TITLE_CHARS = 120;
const MAX_BODY_CHARS = 256 * 1024;
const MAX_LIST_ITEMS = 20;
const MAX_DEPTH = 8;
const MEMBERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];
/** Links into GitHub's API and ids for it, which are most of a payload and of no use to the agent. */
const NOISE =
  /^(?!html_url$|details_url$|target_url$)(\w*_)?(url|node_id)$|^(_links|reactions|installation)$/;
/** Characters that have no shape, which the person who reads an issue does not see. */
const INVISIBLE = /[\u{e0000}-\u{e007f}\u202a-\u202e\u2066-\u2069]/gu;

/** Events differ in their fields, and GitHub sends null for many. So whatever does not fit counts as absent. */
const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  schema.optional().catch(undefined);
const text = maybe(z.string());
const user = maybe(z.object({ login: text, type: text }));
const repository = maybe(z.object({ full_name: text, private: maybe(z.boolean()) }));
const post = maybe(
  z.object({
    number: maybe(z.number()),
    title: text,
    html_url: text,
    user,
    author_association: text,
    labels: maybe(z.array(z.object({ name: text }))),
    head: maybe(z.object({ ref: text, sha: text, repo: repository })),
  }),
);
const build = maybe(
  z.object({
    name: text,
    workflow_name: text,
    conclusion: text,
    head_branch: text,
    head_sha: text,
    html_url: text,
    head_repository: repository,
    check_suite: maybe(z.object({ head_branch: text })),
  }),
);
const payloadSchema = z.object({
  action: text,
  ref: text,
  after: text,
  label: maybe(z.object({ name: text })),
  repository,
  sender: user,
  issue: post,
  pull_request: post,
  discussion: post,
  comment: post,
  review: post,
  workflow_run: build,
  workflow_job: build,
  check_run: build,
  check_suite: build,
});

type Payload = z.infer<typeof payloadSchema>;

export interface GitHubDelivery {
  /** As in `X-GitHub-Event`. */
  readonly name: string;
  readonly action?: string;
  readonly repository?: string;
  readonly sender?: string;
  readonly branch?: string;
  readonly workflow?: string;
  readonly conclusion?: string;
  /** The label that was added or removed, or else all that the issue or pull request has. */
  readonly labels: readonly string[];
  /** Set if someone outside the repository could have caused this work. */
  readonly outsider?: 'a fork' | 'someone outside the repository';
  readonly content: Pick<MonitorEvent, 'title' | 'body' | 'metadata'>;
}

/** Takes both of GitHub's content types. Nothing if the body has no JSON object. */
export function parseDelivery(name: string, body: string): GitHubDelivery | undefined {
  const json = parseJson(
    body.startsWith('payload=') ? (new URLSearchParams(body).get('payload') ?? '') : body,
  );
  const { data: payload } = payloadSchema.safeParse(json);
  if (!payload) return undefined;
  const { action, label } = payload;
  const [topic, run] = [topicOf(payload), buildOf(payload)];
  const ref = payload.ref?.replace(/^refs\/heads\//, '');
  const facts = {
    action,
    repository: payload.repository?.full_name,
    sender: payload.sender?.login,
    branch: run?.head_branch ?? run?.check_suite?.head_branch ?? topic?.head?.ref ?? ref,
    workflow: run?.workflow_name ?? run?.name,
    conclusion: run?.conclusion,
  };
  const metadata = Object.entries({
    github_event: name,
    ...facts,
    label: label?.name,
    number: topic?.number?.toString(),
    commit: run?.head_sha ?? topic?.head?.sha ?? payload.after,
    url: payload.comment?.html_url ?? topic?.html_url ?? run?.html_url,
  }).flatMap(([key, value]) => (value ? [[key, visible(value)] as const] : []));
  const title = titleOf(name, payload, facts.branch);
  const fields = JSON.stringify(usefulFields(json), undefined, 1);
  return {
    name,
    ...facts,
    labels: (label ? [label] : (topic?.labels ?? [])).flatMap((each) => each.name ?? []),
    outsider: outsiderOf(payload),
    content: {
      title,
      body: `${title}\n${fields}`.slice(0, MAX_BODY_CHARS).toWellFormed(),
      metadata: Object.fromEntries(metadata),
    },
  };
}

function topicOf({ issue, pull_request, discussion }: Payload): Payload['issue'] {
  return issue ?? pull_request ?? discussion;
}

function buildOf({ workflow_run, workflow_job, check_run, check_suite }: Payload): Payload['workflow_run'] {
  return workflow_run ?? workflow_job ?? check_run ?? check_suite;
}

/** Such as `issues labeled “codex”, #12: The sum is wrong`, or `workflow_run failure on main: CI`. */
function titleOf(name: string, payload: Payload, branch: string | undefined): string {
  const [topic, run] = [topicOf(payload), buildOf(payload)];
  const what = [
    name,
    run?.conclusion ?? payload.action,
    payload.label?.name && `“${payload.label.name}”`,
    topic?.number ? `#${topic.number}` : branch && `on ${branch}`,
  ];
  const parts = [what.filter(Boolean).join(' '), topic?.title ?? run?.name];
  return firstLine(visible(parts.filter(Boolean).join(': ')).replace(/[\s\p{Cc}]+/gu, ' '), MAX_TITLE_CHARS);
}

function outsiderOf(payload: Payload): GitHubDelivery['outsider'] {
  const { repository: home, sender, workflow_run: run, pull_request: pull, comment, review } = payload;
  // A fork that has been deleted is null.
  const origin = run ? run.head_repository : pull?.head ? pull.head.repo : home;
  if (origin?.full_name !== home?.full_name) return 'a fork';
  const written = comment ?? review ?? topicOf(payload);
  const association = written?.author_association;
  if (home?.private || association === undefined || MEMBERS.includes(association)) return undefined;
  // An issue form adds its labels in the author's name, and a bot adds them unread. A member who labels has read it.
  const isByAnotherPerson = sender?.type !== 'Bot' && sender?.login !== written?.user?.login;
  return isByAnotherPerson ? undefined : 'someone outside the repository';
}

/** Leaves of a user or a repository only the name. */
function usefulFields(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return visible(value);
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) {
    const more = value.length > MAX_LIST_ITEMS ? [`and ${value.length - MAX_LIST_ITEMS} more`] : [];
    return [...value.slice(0, MAX_LIST_ITEMS).map((item) => usefulFields(item, depth + 1)), ...more];
  }
  const { login, full_name: fullName } = value as Record<string, unknown>;
  const name = login ?? fullName;
  if (depth > 0 && typeof name === 'string') return name;
  const entries = Object.entries(value).filter(([key]) => !NOISE.test(key));
  const shown = (key: string, field: unknown): unknown =>
    key === 'body' && typeof field === 'string' ? shownMarkdown(field) : field;
  return Object.fromEntries(entries.map(([key, field]) => [key, usefulFields(shown(key, field), depth + 1)]));
}

function visible(value: string): string {
  return value.replace(INVISIBLE, '');
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
