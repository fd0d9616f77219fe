import { join } from 'node:path';
import type { RunSystemTool, ServiceManager, ServiceSpec } from './service-manager';

export function systemd(configHome: string, run: RunSystemTool): ServiceManager {
  const unitPath = (id: string): string => join(configHome, 'systemd', 'user', `${id}.service`);
  const systemctl = (...args: string[]): Promise<string> => run('systemctl', ['--user', ...args]);
  return {
    name: 'systemd',
    filePaths: (id) => [unitPath(id)],
    render: (spec) => [{ path: unitPath(spec.id), text: renderUnit(spec) }],
    async load(id) {
      await systemctl('daemon-reload');
      await systemctl('enable', `${id}.service`);
      await systemctl('restart', `${id}.service`);
    },
    async unload(id) {
      await systemctl('disable', '--now', `${id}.service`);
    },
    getState: (id) => systemctl('show', '--property=SubState', '--value', `${id}.service`),
  };
}

function renderUnit({ description, command, env, folder, log }: ServiceSpec): string {
  // Go through sh: systemd refuses a quote or a backslash in a program's path, but accepts them in arguments.
  const words = ['/bin/sh', '-c', 'exec "$@"', 'sh', ...command];
  const start = words.map((word) => quoted(word.split('$').join('$$')));
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}\n`);
  return `[Unit]
Description=${escapePercent(description)}
StartLimitIntervalSec=0

[Service]
ExecStart=${start.join(' ')}
${variables.join('')}WorkingDirectory=${escapePercent(folder)}/
StandardOutput=append:${escapePercent(log)}
StandardError=inherit
Restart=always
RestartSec=5
KillMode=mixed

[Install]
WantedBy=default.target
`;
}

function escapePercent(text: string): string {
  return text.replaceAll('%', '%%');
}

function quoted(text: string): string {
  return `"${escapePercent(text).replace(/["\\]/g, '\\$&')}"`;
}
