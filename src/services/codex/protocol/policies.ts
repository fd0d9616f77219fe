import { join } from 'node:path';
import type { AccessChoice, AccessOptions } from '../../../shared/access-choices';
import { realPathOf } from '../../platform/files/paths';
import { readVariables, Secrets } from '../../platform/secrets';
import { tableOf } from '../../platform/files/toml-table';
import { accessModes } from './access';
import type { Connection } from './connection';
import { variablesSetBy } from './environment-policy';
import { readFolderConfig, type FolderConfig } from './folder-config';
import type { Notice } from './notices';
import { flatten } from './permission-profiles';
import { privatePaths, type PrivateFolders } from './private-paths';
import { canDenyReading } from './sandbox';
import type { CodexServer } from './server';
import { ThreadPolicy } from './thread-policy';
import { setTrust, skippedHooks } from './trust';

export interface PolicyParts {
  readonly dataFolder: string;
  readonly home: string;
  readonly followedHome?: string;
  readonly userHome: string;
  readonly env: NodeJS.ProcessEnv;
  readonly prepareHome: () => Promise<readonly Notice[]>;
  /** Returns the project that a folder belongs to, if the user has trusted that project in the editor. */
  readonly trustedAs?: (folder: string) => string | undefined;
}

/** Resolves the permissions in a folder: the user's own rules, plus the paths and variables that we hide. */
export class Policies {
  constructor(private readonly parts: PolicyParts) {}

  get dataFolder(): string {
    return this.parts.dataFolder;
  }

  /** A copy that also calls `sync` after preparing the home, for an account that has its own home. */
  after(share: () => void): Policies {
    const prepareHome = (): Promise<readonly Notice[]> =>
      this.parts.prepareHome().then((notices) => (share(), notices));
    return new Policies({ ...this.parts, prepareHome });
  }

  /** Includes the home's `.env`, which Codex adds to the environment of commands. */
  secrets(...more: readonly NodeJS.ProcessEnv[]): Secrets {
    return new Secrets(this.parts.env, readVariables(join(this.parts.home, '.env')), ...more);
  }

  async options(server: CodexServer, folder: string): Promise<AccessOptions> {
    const { choices, configured } = accessModes(await this.configOf(await server.connection(), folder));
    return { choices, configured };
  }

  /** `variables` is set only for event-driven work, and lists the secret variables that it may have. */
  async of(connection: Connection, folder: string, variables?: readonly string[]): Promise<ThreadPolicy> {
    const config = await this.configOf(connection, folder);
    const hides = (await canDenyReading(connection, config)) && !this.isOpenedBy(config);
    // Not `writes`: approved commands and the automatic review keep only the deny rules, and would lose the folder.
    const needs = { reads: [folder], shellSnapshots: variables === undefined };
    const paths = hides ? privatePaths(this.privateFolders(connection), needs) : {};
    const withheld = variables && this.secrets(variablesSetBy(config.environmentPolicy)).except(variables);
    return new ThreadPolicy(config, { paths, withheld });
  }

  /** The default access in a folder, and warnings about configuration or protections that do not apply there. */
  async examine(server: CodexServer, folder: string): Promise<{ access: AccessChoice; gaps: string[] }> {
    const connection = await server.connection();
    const policy = await this.of(connection, folder);
    const hooks = await skippedHooks(connection, folder);
    const skipped = hooks.map(
      (hook) =>
        `Codex skips the hook for ${hook}, because it is new or has changed. Trust it with /hooks in Codex.`,
    );
    return { access: policy.modeOf('default').choice, gaps: [...policy.gaps, ...skipped] };
  }

  privateFolders(connection?: Connection): PrivateFolders {
    const { dataFolder, home, followedHome } = this.parts;
    return { dataFolder, homes: [home, followedHome, connection?.home].filter((path) => path !== undefined) };
  }

  private async configOf(connection: Connection, folder: string): Promise<FolderConfig> {
    const { prepareHome, trustedAs } = this.parts;
    const broken = (await prepareHome()).find(({ kind }) => kind === 'brokenConfig');
    if (broken) throw new Error(`Codex cannot load its configuration. ${broken.text}`);
    const config = await readFolderConfig(connection, folder);
    const trusted = config.isDistrusted
      ? []
      : config.untrusted.flatMap((project) => trustedAs?.(project) ?? []);
    if (trusted.length === 0) return config;
    // Save the trust, so that the CLI and the background service follow the same decision.
    for (const project of trusted) await setTrust(connection, project, true);
    return readFolderConfig(connection, folder);
  }

  /** Whether the user's default profile has a rule for the data folder itself, which then replaces ours. */
  private isOpenedBy({ defaultProfile, profiles }: FolderConfig): boolean {
    const { dataFolder, userHome } = this.parts;
    return Object.keys(tableOf(flatten(defaultProfile, profiles).filesystem)).some(
      (path) => realPathOf(path.replace(/^~(?=[/\\])/, () => userHome)) === realPathOf(dataFolder),
    );
  }
}
