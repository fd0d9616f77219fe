// For each folder, the order of its parts. A part imports only from those before it, types included.
// Files that are not listed come last.
export const FOLDER_ORDER = {
  'src/services':
    'platform codex usage snapshots review conversations editor-tools worktrees external-servers gate automation chat trash cli-launcher other-tools',
  'src/services/platform':
    'log.ts events.ts input-error.ts node-version.ts serial-queue.ts within.ts files process git database peers',
  'src/services/codex': 'protocol setup install accounts prompt-rules plugins',
  'src/services/codex/protocol': 'generated rpc server requests permissions translation threads',
  'src/services/snapshots': 'limits.ts types.ts store rules scan',
  'src/services/review': 'diff files store changes checkpoints write unreviewed turns undo',
  'src/services/conversations':
    'store transcript core features wired-conversation.ts conversation.ts open-conversations.ts conversations.ts history',
  'src/services/worktrees':
    'worktree-store.ts worktree-backups.ts worktree-states.ts worktree-locks.ts worktree-activity.ts dependencies changes setup apply removal',
  'src/services/gate': 'conditions.ts api.ts profiles syntax checks guard copies init evidence runs',
  'src/services/gate/profiles': 'profile-types.ts makefile.ts',
  'src/services/gate/checks': 'check-invocation.ts check-log.ts go-settings.ts reports collect',
  'src/services/gate/guard': 'baseline.ts manifests.ts path-patterns.ts project-paths.ts calls',
  'src/services/gate/runs': 'state agent verification',
  'src/services/automation':
    'results attempts jobs targets monitors schedules background inbox stop-hook os-service',
  'src/services/automation/monitors': 'sources loop-detection',
  'src/services/automation/monitors/sources':
    'expand-path.ts source-decoder.ts line-scanner.ts monitor-source.ts short-digest.ts watch-files.ts line-filter.ts line-events.ts spool.ts spooled-source.ts agmsg file webhook',
  'src/services/chat': 'composer session',

  'src/extension':
    'ui editor-state runtime codex accounts install plugins prompt-rules terminal external-servers file-menu review chat context appearance history usage worktrees verification runs attempts automation inbox help palette',
  'src/extension/review': 'review-chats.ts documents pending diffs undo commands comments views',
  'src/extension/automation': 'job-fields.ts start-when-enabled.ts monitors schedules',

  'src/cli': 'output lookup runtime flags doctor commands other-tools',

  'src/webview':
    'host text controls markdown cards prompts accounts goal run attempts setup terminals usage composer transcript app',
  'src/webview/markdown': 'code-lines.ts highlight',
  'src/webview/cards': 'card.css steps changes messages',
  'src/webview/transcript': 'rows.ts find',
};

/** Matches the folder of a feature, which other code may import only through an `index.ts`. */
export const FEATURE = /^src\/services\/(?!platform\/)(?:(?:codex|automation|chat|other-tools)\/)?[^/]+\//;
