import { homedir } from 'node:os';
import type { Host } from '../../services/automation/os-service/launcher-service';
import type { Runtime } from './runtime';

/** The data folder, environment and home folder for which a user service is installed. */
export function hostOf({ data }: Runtime): Host {
  return { data, env: process.env, userHome: homedir() };
}
