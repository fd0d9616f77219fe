import type { LanguageRegistration } from 'shiki/core';

export interface HighlightLanguage {
  /** Shiki's name for the language. */
  readonly id: string;
  readonly aliases: readonly string[];
  readonly load: () => Promise<{ default: LanguageRegistration[] }>;
}

/** Each import is written out, so that the build makes a chunk of it and leaves Shiki's other grammars out. */
export const LANGUAGES: readonly HighlightLanguage[] = [
  { id: 'bat', aliases: ['cmd', 'batch'], load: () => import('shiki/langs/bat.mjs') },
  { id: 'c', aliases: ['h'], load: () => import('shiki/langs/c.mjs') },
  { id: 'cpp', aliases: ['c++', 'cc', 'hpp'], load: () => import('shiki/langs/cpp.mjs') },
  { id: 'csharp', aliases: ['cs', 'c#'], load: () => import('shiki/langs/csharp.mjs') },
  { id: 'css', aliases: [], load: () => import('shiki/langs/css.mjs') },
  { id: 'dart', aliases: [], load: () => import('shiki/langs/dart.mjs') },
  { id: 'diff', aliases: ['patch'], load: () => import('shiki/langs/diff.mjs') },
  { id: 'docker', aliases: ['dockerfile'], load: () => import('shiki/langs/docker.mjs') },
  { id: 'elixir', aliases: ['ex', 'exs'], load: () => import('shiki/langs/elixir.mjs') },
  { id: 'go', aliases: ['golang'], load: () => import('shiki/langs/go.mjs') },
  { id: 'graphql', aliases: ['gql'], load: () => import('shiki/langs/graphql.mjs') },
  { id: 'haskell', aliases: ['hs'], load: () => import('shiki/langs/haskell.mjs') },
  { id: 'hcl', aliases: ['terraform', 'tf'], load: () => import('shiki/langs/hcl.mjs') },
  { id: 'html', aliases: ['htm'], load: () => import('shiki/langs/html.mjs') },
  { id: 'ini', aliases: ['properties', 'env', 'dotenv'], load: () => import('shiki/langs/ini.mjs') },
  { id: 'java', aliases: [], load: () => import('shiki/langs/java.mjs') },
  { id: 'javascript', aliases: ['js', 'mjs', 'cjs'], load: () => import('shiki/langs/javascript.mjs') },
  { id: 'jsonc', aliases: ['json', 'json5', 'jsonl'], load: () => import('shiki/langs/jsonc.mjs') },
  { id: 'kotlin', aliases: ['kt', 'kts'], load: () => import('shiki/langs/kotlin.mjs') },
  { id: 'lua', aliases: [], load: () => import('shiki/langs/lua.mjs') },
  { id: 'make', aliases: ['makefile'], load: () => import('shiki/langs/make.mjs') },
  { id: 'markdown', aliases: ['md'], load: () => import('shiki/langs/markdown.mjs') },
  { id: 'php', aliases: [], load: () => import('shiki/langs/php.mjs') },
  { id: 'powershell', aliases: ['ps1', 'pwsh'], load: () => import('shiki/langs/powershell.mjs') },
  { id: 'proto', aliases: ['protobuf'], load: () => import('shiki/langs/proto.mjs') },
  { id: 'python', aliases: ['py'], load: () => import('shiki/langs/python.mjs') },
  { id: 'r', aliases: [], load: () => import('shiki/langs/r.mjs') },
  { id: 'ruby', aliases: ['rb'], load: () => import('shiki/langs/ruby.mjs') },
  { id: 'rust', aliases: ['rs'], load: () => import('shiki/langs/rust.mjs') },
  { id: 'scala', aliases: [], load: () => import('shiki/langs/scala.mjs') },
  { id: 'scss', aliases: [], load: () => import('shiki/langs/scss.mjs') },
  {
    id: 'shellscript',
    aliases: ['sh', 'bash', 'zsh', 'shell'],
    load: () => import('shiki/langs/shellscript.mjs'),
  },
  { id: 'shellsession', aliases: ['console'], load: () => import('shiki/langs/shellsession.mjs') },
  { id: 'sql', aliases: [], load: () => import('shiki/langs/sql.mjs') },
  { id: 'swift', aliases: [], load: () => import('shiki/langs/swift.mjs') },
  { id: 'toml', aliases: [], load: () => import('shiki/langs/toml.mjs') },
  { id: 'tsx', aliases: ['jsx'], load: () => import('shiki/langs/tsx.mjs') },
  { id: 'typescript', aliases: ['ts', 'mts', 'cts'], load: () => import('shiki/langs/typescript.mjs') },
  { id: 'vue', aliases: [], load: () => import('shiki/langs/vue.mjs') },
  { id: 'xml', aliases: ['svg'], load: () => import('shiki/langs/xml.mjs') },
  { id: 'yaml', aliases: ['yml'], load: () => import('shiki/langs/yaml.mjs') },
  { id: 'zig', aliases: [], load: () => import('shiki/langs/zig.mjs') },
];

export function findLanguage(name: string): HighlightLanguage | undefined {
  const wanted = name.toLowerCase();
  return LANGUAGES.find(({ id, aliases }) => id === wanted || aliases.includes(wanted));
}
