import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { messageOf } from '../../shared/errors';
import {
  mapCliSettings,
  parseSettings,
  type Settings,
  type SettingsReader,
  type SettingsSection,
} from '../../shared/settings';
import type { CodexSettings } from '../codex/setup';
import type { DataFolder } from '../platform/files/data-folder';
import { InputError } from '../platform/input-error';

/** editor.json. It holds only the settings that the schema marks `cli`. */
export type EditorRecord = {
  /** The path of the editor's own Node. */
  readonly node: string;
} & { readonly [Section in SettingsSection]?: Partial<Settings<Section>> };

// Listed one by one, since `z[type]` would keep all of zod in the bundle.
const TYPES = { string: z.string(), boolean: z.boolean(), number: z.number(), unknown: z.unknown() };
const sections = mapCliSettings((_section, _name, { type }) => TYPES[type ?? 'unknown'].optional());
// Every version has written `codex`, so a record without it is damaged.
const sectionSchemas = Object.entries(sections).map(
  ([name, shape]) => [name, name === 'codex' ? z.object(shape) : z.object(shape).optional()] as const,
);
const editorRecordSchema = z.object({ node: z.string(), ...Object.fromEntries(sectionSchemas) });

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

/** The command line's reader. It reads the file each time, so that a service follows a change. */
export function recordedSettings(data: DataFolder): SettingsReader {
  return (section) => {
    const stored = section in sections ? readEditorRecord(data)?.[section] : undefined;
    return parseSettings(section, (name) => Reflect.get(stored ?? {}, name));
  };
}

/** On the command line an environment variable overrides the editor's setting. In the editor the setting wins. */
export function settingsFromRecord(record: EditorRecord | undefined, env: NodeJS.ProcessEnv): CodexSettings {
  return {
    ...record?.codex,
    path: env.WHEELHOUSE_CODEX_PATH?.trim() ? undefined : record?.codex?.path,
    home: env.WHEELHOUSE_CODEX_HOME?.trim() ? undefined : record?.codex?.home,
    endpoint: env.WHEELHOUSE_CODEX_ENDPOINT?.trim() ? undefined : record?.codex?.endpoint,
    mirror: env.WHEELHOUSE_CODEX_MIRROR?.trim() ? undefined : record?.codex?.mirror,
  };
}
