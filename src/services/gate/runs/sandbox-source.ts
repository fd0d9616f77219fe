import { join } from 'node:path';
import type { Access } from '../../../shared/conversation';
import { readVariables } from '../../platform/secrets';
import type { Codex } from '../../codex/setup/create-codex';
import { standaloneSandbox, type Sandbox } from '../checks';

export interface Agent {
  readonly folder: string;
  /** The checkout that `folder` is a worktree of, or else `folder` itself. */
  readonly project: string;
  readonly access: Access;
  readonly variables?: readonly string[];
}

/** Builds the sandbox for a run's checks from Codex's configuration. */
export class SandboxSource {
  constructor(private readonly codex: Codex) {}

  /** The variables that Codex adds to its environment. */
  get homeVariables(): NodeJS.ProcessEnv {
    return readVariables(join(this.codex.home, '.env'));
  }

  get dataFolder(): string {
    return this.codex.policies.privateFolders().dataFolder;
  }

  async standalone(): Promise<Sandbox> {
    return standaloneSandbox(await this.codex.launch(), this.dataFolder);
  }

  /** The sandbox has the rights that Codex gives this agent's own commands. */
  async of({ folder, project, access, variables }: Agent): Promise<Sandbox> {
    const { server, policies } = this.codex;
    const connection = await server.connection();
    const [launch, policy] = await Promise.all([
      this.codex.launch(),
      policies.of(connection, folder, variables),
    ]);
    return {
      launch,
      folders: policies.privateFolders(connection),
      hidesFolders: Object.keys(policy.confinement.paths).length > 0,
      config: policy.config,
      agent: { profile: policy.modeOf(access).profile, variables, project },
    };
  }
}
