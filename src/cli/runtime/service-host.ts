import { homedir } from 'node:os';
import type { Host } from '../../services/automation/os-service/launcher-service';
import type { Runtime } from './runtime';

/** What a user service is installed for. */
export function hostOf({ data }: Runtime): Host {
  return { data, env: process.env, userHome: homedir() };
}
