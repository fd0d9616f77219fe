// Two processes on one data folder, with the model and the release server that they talk to.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { endBackgroundProcesses } from '../support/background';
import { bundled } from '../support/bundle';
import { createFixture } from '../support/codex-fixture';
import { startReleaseServer } from '../support/release-server';
import { text, type Reply, type Step } from '../support/replies';
import type { ModelRequest, Responder } from '../support/scripted-model';
import { Host } from './host';
import type { Side } from './plan';
import { Descendants } from './processes';

export type World = Awaited<ReturnType<typeof createWorld>>;

/** Answers the requests that are meant for one job. */
export type Agent = (request: ModelRequest) => readonly Step[] | undefined;

const STREAM_STEP_MS = 25;

export async function createWorld() {
  const [fixture, releases] = await Promise.all([createFixture(), startReleaseServer()]);
  const script = bundled(join(__dirname, 'host-process.ts'));
  fixture.configure();
  const env = { ...fixture.env, WHEELHOUSE_CODEX_MIRROR: releases.url };
  const log: string[] = [];
  const everyHost: Host[] = [];
  const agents: Agent[] = [];
  const descendants = new Descendants();
  let isCutting = false;
  let failure: Reply | undefined;

  /** A short pause in a stream, at which `cutStreamsWhile` can cut it. */
  async function streamStep(): Promise<void> {
    await sleep(STREAM_STEP_MS);
    if (isCutting) throw new Error('Cut');
  }

  const respond: Responder = (request) => {
    fixture.model.requests.length = 0;
    fixture.model.push(respond);
    if (failure) return failure;
    const steps = agents.map((agent) => agent(request)).find(Boolean) ?? text('Noted.');
    return steps.flatMap((step) => [streamStep, step]);
  };
  fixture.model.push(respond);

  function startHost(): Host {
    everyHost.push(new Host(script, `Host ${everyHost.length + 1}`, env, (line) => log.push(line)));
    return everyHost.at(-1)!;
  }
  const hosts = [startHost(), startHost()];

  return {
    ...{ releases, log, everyHost, descendants, beat: streamStep },
    dataFolder: fixture.dataFolder,
    host: (side: Side) => hosts[side]!,
    addAgent: (agent: Agent) => void agents.push(agent),
    ready: () => Promise.all(hosts.map((host) => host.call('ready'))),
    recordProcesses: () => descendants.record(hosts.map(({ pid }) => pid)),
    async replaceHost(side: Side): Promise<void> {
      await hosts[side]!.kill();
      hosts[side] = startHost();
    },
    async cutStreamsWhile(duration: Promise<unknown>): Promise<void> {
      isCutting = true;
      await duration.finally(() => (isCutting = false));
    },
    async failRequestsWhile(duration: Promise<unknown>, reply: Reply): Promise<void> {
      failure = reply;
      await duration.finally(() => (failure = undefined));
    },
    closeHosts: () => Promise.all(hosts.map((host) => host.close())),
    async close(): Promise<void> {
      await Promise.all(hosts.map((host) => host.kill()));
      endBackgroundProcesses(fixture.dataFolder);
      releases.close();
      await fixture.close();
    },
  };
}
