import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isProcessRunning } from '../../src/services/platform/process/is-process-running';
import { tempDir } from './temp';

/** The test MCP server as a table for config.toml, recording the id of each process that Codex starts for it. */
export function trackedMcpServer() {
  const file = join(tempDir(), 'pids');
  writeFileSync(file, '');
  const script = `fs.appendFileSync(process.argv[1], process.pid + '\\n'); import(process.argv[2])`;
  const args = ['-e', script, file, pathToFileURL(join(__dirname, 'mcp-server.mjs')).href];
  const pids = () => readFileSync(file, 'utf8').split('\n').filter(Boolean).map(Number);
  return {
    tables: `[mcp_servers.shop]\ncommand = ${JSON.stringify(process.execPath)}\nargs = ${JSON.stringify(args)}\nrequired = true`,
    started: () => pids().length,
    running: () => pids().filter(isProcessRunning).length,
  };
}
