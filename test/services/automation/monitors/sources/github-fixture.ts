// A stand-in for GitHub's side of a webhook.
import { createHmac, randomUUID } from 'node:crypto';
import { request } from 'undici';

const api = 'https://api.github.com';
const user = (login: string, type = 'User') => ({ login, type, id: 1, avatar_url: `${api}/u/${login}` });
const repo = (full_name: string) => ({
  full_name,
  private: false,
  hooks_url: `${api}/repos/${full_name}/hooks`,
});

export function workflowRun({ conclusion = 'failure', branch = 'main', from = 'acme/app' } = {}) {
  const workflow_run = {
    ...{ name: 'CI', conclusion, head_branch: branch, head_sha: 'abc123', head_repository: repo(from) },
    ...{ html_url: 'https://github.com/acme/app/actions/runs/7', logs_url: `${api}/logs` },
  };
  return { action: 'completed', workflow_run, repository: repo('acme/app'), sender: user('ada') };
}

/** A stranger's issue, which `by` has labelled. */
export function labelledIssue({ label = 'codex', by = 'ada', body = 'It subtracts.' } = {}) {
  const issue = {
    ...{ number: 12, title: 'The sum is wrong', body, user: user('stranger'), author_association: 'NONE' },
    ...{ labels: [{ name: 'codex' }, { name: label }], html_url: 'https://github.com/acme/app/issues/12' },
  };
  const sender = user(by, by.endsWith('[bot]') ? 'Bot' : 'User');
  return { action: 'labeled', issue, label: { name: label }, repository: repo('acme/app'), sender };
}

/** Posts to loopback as a tunnel does, with its own host name. */
export async function deliver(
  { port, token }: { port: number; token: string },
  event: string,
  payload: object,
  { id = randomUUID() as string, asForm = false, headers = {} } = {},
) {
  const json = JSON.stringify(payload);
  const body = asForm ? new URLSearchParams({ payload: json }).toString() : json;
  const response = await request(`http://127.0.0.1:${port}/`, {
    method: 'POST',
    reset: true,
    body,
    headers: {
      host: 'tunnel.example',
      'content-type': asForm ? 'application/x-www-form-urlencoded' : 'application/json',
      'x-github-event': event,
      'x-github-delivery': id,
      'x-hub-signature-256': `sha256=${createHmac('sha256', token).update(body).digest('hex')}`,
      ...headers,
    },
  });
  const answer = (await response.body.json()) as { duplicate?: boolean; ignored?: string };
  return { status: response.statusCode, ...answer };
}
