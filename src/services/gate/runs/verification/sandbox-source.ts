import { join } from 'node:path';
import type { Access } from '../../../../shared/conversation';
import type { Codex } from '../../../codex/setup';
import { readEnvFile } from '../../../platform/secret-masker';
import { standaloneSandbox, type CheckSandbox } from '../../checks';

export interface AgentContext {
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
    return readEnvFile(join(this.codex.home, '.env'));
  }

  get dataFolder(): string {
    return this.codex.policies.privateFolders().dataFolder;
  }

  async standalone(): Promise<CheckSandbox> {
    return standaloneSandbox(await this.codex.launch(), this.dataFolder);
  }

  /** The sandbox has the rights that Codex gives this agent's own commands. */
  async forAgent({ folder, project, access, variables }: AgentContext): Promise<CheckSandbox> {
    const { server, policies } = this.codex;
    const connection = await server.connection();
    const [launch, policy] = await Promise.all([
      this.codex.launch(),
      policies.get(connection, folder, variables),
    ]);
    return {
      launch,
      folders: policies.privateFolders(connection),
      hidesFolders: Object.keys(policy.confinement.paths).length > 0,
      config: policy.config,
      agent: { profile: policy.modeFor(access).profile, variables, project },
    };
  }
}
