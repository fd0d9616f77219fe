import { homedir } from 'node:os';
import type { OsServiceHost } from '../../services/automation/os-service';
import type { CliRuntime } from './cli-runtime';

/** The data folder, environment and home folder for which a user service is installed. */
export function serviceHost({ data }: CliRuntime): OsServiceHost {
  return { data, env: process.env, userHome: homedir() };
}
