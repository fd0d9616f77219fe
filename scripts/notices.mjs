// The licences of the packages whose code ends up in dist/.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third.?party)/i;
const SQLITE = 'better-sqlite3 also holds SQLite, which is in the public domain.';
const KATEX_FONTS = `KaTeX's fonts are copyright 2009-2010 Design Science, Inc. and 2014-2018 Khan Academy, with their
names reserved, and are licensed under the SIL Open Font License, Version 1.1: http://scripts.sil.org/OFL`;

/** Builds the text of the third-party notices from esbuild's metafiles. */
export function noticesOf(metafiles) {
  const bundled = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => PACKAGE_FOLDER.exec(path)?.[1] ?? []);
  const notices = [...new Set(bundled)].filter((folder) => existsSync(folder)).map(noticeOf);
  const lead = `Wheelhouse for Codex includes the packages below. ${SQLITE}`;
  return [lead, ...new Set(notices.sort())].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (name === 'katex') texts.push(KATEX_FONTS);
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, and states no licence.`);
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}
