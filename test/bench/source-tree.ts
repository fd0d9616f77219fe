import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILE_BYTES = 4096;
const FILES_PER_FOLDER = 100;
const WORDS =
  `account buffer cache client config count entry error event file folder handler index item key label
  limit list message model name node options path queue request result row server state store stream text
  thread token total user value view worker`.split(/\s+/);

/** Writes distinct files that look like source code, the same on every run. Returns their paths. */
export function writeSourceTree(root: string, fileCount: number): string[] {
  let state = 1;
  const random = (bound: number): number => (state = (state * 48271) % 2147483647) % bound;
  const word = (): string => WORDS[random(WORDS.length)]!;
  const shapes = [
    () => `  const ${word()}_${word()} = await ${word()}.${word()}(${word()}, ${random(1000)});\n`,
    () => `  if (${word()}.${word()} === undefined) return ${word()};\n`,
    () => `  // The ${word()} of each ${word()} goes to the ${word()}.\n`,
    () => `}\n\nexport function ${word()}_${word()}(${word()}: string, ${word()}: number) {\n`,
  ];
  writeFileSync(join(root, '.gitignore'), 'node_modules/\ndist/\ncoverage/\n*.log\n.env\n');
  return Array.from({ length: fileCount }, (_, index) => {
    const group = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(root, `package${group % 20}`, `module${group}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    let text = `// File ${index}\n`;
    while (text.length < FILE_BYTES) text += shapes[random(shapes.length)]!();
    const path = join(folder, `file${index}.ts`);
    writeFileSync(path, text.slice(0, FILE_BYTES));
    return path;
  });
}
