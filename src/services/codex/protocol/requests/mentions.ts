import { join } from 'node:path';
import type { Attachment } from '../../../../shared/attachments';
import type { MentionCandidate } from '../../../../shared/composer';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';
import { PluginClient } from './plugins';
import { readSkills } from './skills';

const IN_GIT_FOLDER = /(^|[\\/])\.git([\\/]|$)/;

/** Best match first. An empty query finds nothing. */
export async function findFiles(
  connection: Connection,
  folder: string,
  query: string,
): Promise<MentionCandidate[]> {
  const { files } = await connection.request('fuzzyFileSearch', {
    query,
    roots: [folder],
    // A later search with the same token cancels this one.
    cancellationToken: folder,
  });
  return files
    .filter(({ path }) => path !== '' && !IN_GIT_FOLDER.test(path))
    .map(({ path, file_name, match_type }) => ({
      mention: { kind: match_type === 'directory' ? 'folder' : 'file', id: path, path: join(folder, path) },
      label: file_name,
      detail: path.slice(0, -file_name.length - 1),
    }));
}

export async function listSkills(connection: Connection, folder: string): Promise<MentionCandidate[]> {
  const { items } = await readSkills(connection, [folder]);
  return items
    .filter(({ enabled }) => enabled)
    .map(({ name, path, description }) => ({
      mention: { kind: 'skill', id: path, path, name },
      label: name,
      detail: description,
    }));
}

export async function listEnabledPlugins(
  connection: Connection,
  folder: string,
): Promise<MentionCandidate[]> {
  const { items } = await new PluginClient(connection).installed([folder]);
  return items
    .filter(({ enabled }) => enabled)
    .map(({ id, name, title, description }) => ({
      mention: { kind: 'plugin', id, path: `plugin://${id}`, name },
      label: title,
      detail: description,
    }));
}

/** The input items that make Codex load an attachment itself, in addition to the text that describes it. */
export function attachmentToInput(attachment: Attachment): v2.UserInput[] {
  const { kind, path } = attachment;
  if (kind === 'image') return [{ type: 'localImage', path }];
  if (kind === 'skill') return [{ type: 'skill', name: attachment.name, path }];
  return kind === 'plugin' ? [{ type: 'mention', name: attachment.name, path }] : [];
}
