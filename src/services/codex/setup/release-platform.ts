const PROCESSORS: Partial<Record<string, string>> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Partial<Record<string, string>> = {
  win32: 'pc-windows-msvc',
  darwin: 'apple-darwin',
  linux: 'unknown-linux-musl',
};

export const OFFICIAL_API = 'https://api.github.com/repos/openai/codex/releases';
export const OFFICIAL_PAGE = 'https://github.com/openai/codex/releases/latest';
export const MAX_ARCHIVE_BYTES = 512 * 1024 ** 2;
export const MAX_UNPACKED_BYTES = 2 * 1024 ** 3;

/** The platform's name in Codex's release assets, such as `x86_64-unknown-linux-musl`. */
export function targetTriple(platform: string = process.platform, arch: string = process.arch): string {
  const [processor, system] = [PROCESSORS[arch], SYSTEMS[platform]];
  if (!processor || !system) throw new Error(`Codex is not built for ${platform} on ${arch}.`);
  return `${processor}-${system}`;
}

export function archiveName(): string {
  return `codex-package-${targetTriple()}.tar.gz`;
}
