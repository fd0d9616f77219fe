import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { messageOf } from '../../shared/errors';
import type { CodexSettings } from '../codex/setup';
import type { DataFolder } from '../platform/files/data-folder';
import { InputError } from '../platform/input-error';

const editorRecordSchema = z.object({
  /** The path of the editor's own Node. */
  node: z.string(),
  codex: z.object({
    path: z.string().optional(),
    home: z.string().optional(),
    endpoint: z.string().optional(),
    mirror: z.string().optional(),
  }),
  /** These settings are stored as the user typed them, and validated where they are used. */
  usage: z.object({ fastMultiplier: z.unknown().optional() }).optional(),
  promptRules: z
    .object({
      filterEnabled: z.boolean().optional(),
      filters: z.unknown().optional(),
      injectionEnabled: z.boolean().optional(),
      injections: z.unknown().optional(),
    })
    .optional(),
});

export type EditorRecord = z.infer<typeof editorRecordSchema>;

/** Undefined if no editor has run. A damaged record throws, since ignoring it could switch the Codex home. */
export function readEditorRecord({ editorRecord: path }: DataFolder): EditorRecord | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return editorRecordSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`${path} is damaged. Delete it, and the editor writes it again.\n${cause}`);
  }
}

/** On the command line an environment variable overrides the editor's setting. In the editor the setting wins. */
export function settingsFromRecord(record: EditorRecord | undefined, env: NodeJS.ProcessEnv): CodexSettings {
  return {
    path: env.WHEELHOUSE_CODEX_PATH?.trim() ? undefined : record?.codex.path,
    home: env.WHEELHOUSE_CODEX_HOME?.trim() ? undefined : record?.codex.home,
    endpoint: env.WHEELHOUSE_CODEX_ENDPOINT?.trim() ? undefined : record?.codex.endpoint,
    mirror: env.WHEELHOUSE_CODEX_MIRROR?.trim() ? undefined : record?.codex.mirror,
  };
}
