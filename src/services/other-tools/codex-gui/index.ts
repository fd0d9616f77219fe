export { CodexGui } from './codex-gui';
