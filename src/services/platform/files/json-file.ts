import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { messageOf } from '../../../shared/errors';
import { FileError } from '../input-error';
import { decodeUtf8 } from './text';

const MAX_JSON_BYTES = 1024 * 1024;
const READ_ERROR_MESSAGES: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
};

/** A hand-written JSON file, with comments and trailing commas allowed. Every problem throws a `FileError`. */
export class JsonFile {
  private readonly text: string;
  /** Absent when the file holds no value. */
  readonly tree?: Node;

  constructor(
    readonly file: string,
    bytes: Uint8Array,
  ) {
    if (bytes.length > MAX_JSON_BYTES) throw new FileError(file, 1, 'The file is larger than 1 MB.');
    this.text = decodeUtf8(bytes);
    const badOffset = this.text.search(/[\0\ufffd]/);
    if (badOffset >= 0) throw this.errorAt(badOffset, 'The file is not UTF-8. Save it with that encoding.');

    const errors: ParseError[] = [];
    try {
      this.tree = parseTree(this.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      if (errors[0])
        throw this.errorAt(errors[0].offset, `Not valid JSON: ${describeParseError(errors[0])}.`);
      if (this.tree) this.rejectDuplicateKeys(this.tree);
    } catch (error) {
      throw error instanceof RangeError ? this.errorAt(0, 'The file is nested too deeply.') : error;
    }
  }

  /** Each schema message must complete a sentence that starts with the key's path, as in "must be a list". */
  read<T>(schema: z.ZodType<T>, unknownKeyMessage = 'is not a setting'): T {
    const { success, data, error } = schema.safeParse(this.tree ? getNodeValue(this.tree) : {});
    if (success) return data;
    const [issue] = error.issues as [z.core.$ZodIssue];
    const path = issue.path as JSONPath;
    if (issue.code !== 'unrecognized_keys') throw this.errorAtPath(path, issue.message);
    throw this.errorAtPath([...path, ...issue.keys.slice(0, 1)], unknownKeyMessage);
  }

  errorAtPath(path: JSONPath, predicate: string): FileError {
    const subject = path.length > 0 ? `"${toDotPath(path)}"` : 'The file';
    return new FileError(this.file, this.lineOfPath(path), `${subject} ${predicate}.`);
  }

  errorAt(offset: number, cause: string): FileError {
    return new FileError(this.file, this.lineOfOffset(offset), cause);
  }

  /** The line of the value at `path`, or of its nearest existing parent if the value is missing. */
  lineOfPath(path: JSONPath): number {
    const node = this.tree && findNodeAtLocation(this.tree, path);
    if (node) return this.lineOfOffset(node.offset);
    return path.length > 0 ? this.lineOfPath(path.slice(0, -1)) : 1;
  }

  private lineOfOffset(offset: number): number {
    return this.text.slice(0, offset).split(/\r\n?|\n/).length;
  }

  private rejectDuplicateKeys(node: Node): void {
    const seen = new Set<unknown>();
    for (const key of objectKeyNodes(node)) {
      if (seen.has(key.value)) throw this.errorAt(key.offset, `"${String(key.value)}" is there twice.`);
      seen.add(key.value);
    }
    for (const child of node.children ?? []) this.rejectDuplicateKeys(child);
  }
}

export function objectKeyNodes(node: Node | undefined): Node[] {
  if (node?.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children }) => children?.slice(0, 1) ?? []);
}

function describeParseError({ error }: ParseError): string {
  const words = printParseErrorCode(error)
    .replace(/\B[A-Z](?=[a-z])/g, ' $&')
    .toLowerCase();
  return /escape|unicode/.test(words) ? `${words}; write a backslash as \\\\` : words;
}

/** Reads at most one byte past the size limit, so that a huge file is refused at once. */
export async function readJsonFile(path: string): Promise<JsonFile> {
  const stream = createReadStream(path, { end: MAX_JSON_BYTES });
  const bytes = await buffer(stream).catch((error: NodeJS.ErrnoException) => {
    throw new FileError(path, 1, READ_ERROR_MESSAGES[error.code ?? ''] ?? messageOf(error));
  });
  return new JsonFile(path, bytes);
}

export function readJsonIfExists<T>(file: string, schema: z.ZodType<T>): T | undefined {
  return existsSync(file) ? new JsonFile(file, readFileSync(file)).read(schema) : undefined;
}
