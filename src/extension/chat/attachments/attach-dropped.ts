import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../../services/conversations';
import type { Services } from '../../../services/create-services';
import { checkImageLimits } from '../../../shared/attachments';
import { fileAttachment } from './attachments';

const IMAGE_NAME = /\.(png|jpe?g|webp|gif)$/i;

/** Attaches what was dragged from the Explorer or a tab: images by content, and everything else by path. */
export async function attachDropped(
  addresses: readonly string[],
  conversation: Conversation,
  { composer }: Services,
): Promise<void> {
  const uris = addresses.map(toLocalUri);
  const { image = [], other = [] } = Object.groupBy(uris, ({ path }) =>
    IMAGE_NAME.test(path) ? 'image' : 'other',
  );
  const files = await Promise.all(
    image.map(async ({ fsPath: path }) => ({ path, name: basename(path), size: (await stat(path)).size })),
  );
  checkImageLimits(files);
  const images = await Promise.all(
    files.map(async ({ name, path }) => ({ name, bytes: await readFile(path) })),
  );
  if (images.length > 0) await composer.attachImages(conversation, images);
  if (other.length > 0) conversation.composer.attach(other.map(fileAttachment));
}

/** In a remote window, `vscode-remote` URIs are files on this host, and `file` URIs are on the user's machine. */
function toLocalUri(address: string): vscode.Uri {
  const uri = vscode.Uri.parse(address, true);
  const isLocal = vscode.env.remoteName
    ? uri.scheme === 'vscode-remote'
    : uri.scheme === 'file' && !uri.authority;
  if (!isLocal || uri.path.startsWith('//'))
    throw new Error(`${address} is not a file on the machine where Codex runs.`);
  return vscode.Uri.file(uri.path);
}
