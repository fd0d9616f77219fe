// Runs a `wheelhouse` command as a service, through the launcher, whose path stays the same across updates.
import { join } from 'node:path';
import type { DataFolder } from '../../platform/files/data-folder';
import type { FromPlatform } from '../../platform/platform';
import type { ServiceSpec } from './service-manager';
import { UserServices } from './user-services';

/** The variables passed on to a service, which otherwise starts with almost no environment. */
const INHERITED =
  /^(PATH|TZ|CODEX_HOME|XDG_STATE_HOME|(CDXM|CODEX_MONITOR|CODEX_APP_SERVER)_ENDPOINT|(WHEELHOUSE|AGMSG)_\w+|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|CODEX_CA_CERTIFICATE)$/i;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;

export type OsServiceHost = FromPlatform<'data' | 'env' | 'userHome'>;

export function createUserServices({ data, env, userHome }: OsServiceHost): UserServices {
  return new UserServices({ env, userHome, folder: servicesFolder(data) });
}

export function launcherPath(data: DataFolder): string {
  return join(data.bin, process.platform === 'win32' ? 'wheelhouse.cmd' : 'wheelhouse');
}

export function launcherServiceSpec(
  { data, env, userHome }: OsServiceHost,
  { id, description, args }: Pick<ServiceSpec, 'id' | 'description'> & { readonly args: readonly string[] },
): ServiceSpec {
  const inherited = Object.entries(env).flatMap(([name, value]) => {
    const isSecret = SECRET_NAME.test(name) || (/_PROXY$/i.test(name) && value?.includes('@'));
    if (!value || !INHERITED.test(name) || isSecret) return [];
    return [[/^path$/i.test(name) ? 'PATH' : name, value] as const];
  });
  return {
    id,
    description,
    command: [launcherPath(data), ...args],
    env: { ...Object.fromEntries(inherited.sort()), WHEELHOUSE_HOME: data.path },
    folder: userHome,
    log: join(servicesFolder(data), `${id}.log`),
  };
}

function servicesFolder(data: DataFolder): string {
  return join(data.path, 'services');
}
