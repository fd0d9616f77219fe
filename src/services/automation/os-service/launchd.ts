import { join } from 'node:path';
import { escapeXml, type RunSystemTool, type ServiceManager, type ServiceSpec } from './service-manager';

export function launchd(userHome: string, userId: number, run: RunSystemTool): ServiceManager {
  const plistPath = (id: string): string => join(userHome, 'Library', 'LaunchAgents', `${id}.plist`);
  const domain = `gui/${userId}`;
  const unload = async (id: string): Promise<void> =>
    void (await run('launchctl', ['unload', plistPath(id)]));
  return {
    name: 'launchd',
    filePaths: (id) => [plistPath(id)],
    render: (spec) => [{ path: plistPath(spec.id), text: renderPlist(spec) }],
    async load(id) {
      // `unload` fails if the service is not loaded. Unlike `bootout`, it waits until the old process has gone.
      await unload(id).catch(() => undefined);
      await run('launchctl', ['enable', `${domain}/${id}`]);
      await run('launchctl', ['bootstrap', domain, plistPath(id)]);
    },
    unload,
    async getState(id) {
      return /^\s*state = (.+)$/m.exec(await run('launchctl', ['print', `${domain}/${id}`]))?.[1] ?? 'loaded';
    },
  };
}

function renderPlist({ id, command, env, folder, log }: ServiceSpec): string {
  const string = (text: string): string => `<string>${escapeXml(text)}</string>`;
  const variables = Object.entries(env).map(([key, value]) => `<key>${escapeXml(key)}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(id)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>WorkingDirectory</key>${string(folder)}
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
</dict>
</plist>
`;
}
