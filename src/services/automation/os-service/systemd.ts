import { join } from 'node:path';
import type { RunTool, ServiceManager, ServiceSpec } from './manager';

export function systemd(configHome: string, run: RunTool): ServiceManager {
  const pathOf = (id: string): string => join(configHome, 'systemd', 'user', `${id}.service`);
  const control = (...args: string[]): Promise<string> => run('systemctl', ['--user', ...args]);
  return {
    name: 'systemd',
    pathsOf: (id) => [pathOf(id)],
    render: (spec) => [{ path: pathOf(spec.id), text: unitOf(spec) }],
    async load(id) {
      await control('daemon-reload');
      await control('enable', `${id}.service`);
      await control('restart', `${id}.service`);
    },
    async unload(id) {
      await control('disable', '--now', `${id}.service`);
    },
    stateOf: (id) => control('show', '--property=SubState', '--value', `${id}.service`),
  };
}

function unitOf({ description, command, env, folder, log }: ServiceSpec): string {
  // Go through sh: systemd refuses a quote or a backslash in a program's path, but accepts them in arguments.
  const words = ['/bin/sh', '-c', 'exec "$@"', 'sh', ...command];
  const start = words.map((word) => quoted(word.split('$').join('$$')));
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}\n`);
  return `[Unit]
Description=${bare(description)}
StartLimitIntervalSec=0

[Service]
ExecStart=${start.join(' ')}
${variables.join('')}WorkingDirectory=${bare(folder)}/
StandardOutput=append:${bare(log)}
StandardError=inherit
Restart=always
RestartSec=5
KillMode=mixed

[Install]
WantedBy=default.target
`;
}

function bare(text: string): string {
  return text.replaceAll('%', '%%');
}

function quoted(text: string): string {
  return `"${bare(text).replace(/["\\]/g, '\\$&')}"`;
}
