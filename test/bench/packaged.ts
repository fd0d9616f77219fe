import { ensureBrowser } from '../../scripts/tooling/browser';
import { ensureCodeServer } from '../../scripts/tooling/install-code-server';
import { pathFromEnvironment } from '../../scripts/tooling/paths';
import { packageExtension } from '../../scripts/tooling/vsix';
import {
  launchWheelhouse,
  type WheelhouseEditor,
  type WheelhouseOptions,
} from '../support/wheelhouse-editor';

let vsix: string | undefined;

/** Installs what an editor needs, and returns the path of the package, which is built only once. */
export async function packaged(): Promise<string> {
  await ensureCodeServer();
  await ensureBrowser();
  return (vsix ??= pathFromEnvironment('WHEELHOUSE_VSIX') ?? (await packageExtension()));
}

export async function launchPackaged(options?: WheelhouseOptions): Promise<WheelhouseEditor> {
  await packaged();
  return launchWheelhouse(options);
}
