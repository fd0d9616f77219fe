import { basename, parse, relative } from 'node:path';
import * as vscode from 'vscode';
import { findProfiles } from '../../services/gate/profiles/find';
import { messageOf } from '../../shared/errors';
import { firstLine, formatNumber } from '../../shared/format';
import { workspaceFolders } from './current-editor';
import { browseJson } from './dialogs';
import { plainLabel, plainNotice } from './plain-text';

export interface Choice<T> extends vscode.QuickPickItem {
  readonly choose: () => T | undefined | Promise<T | undefined>;
}

/** A row in a wizard's final list of settings. Picking it calls `change`. */
export interface Field<T> {
  /** A codicon. */
  readonly icon: string;
  readonly name: string;
  readonly value: string;
  readonly change: () => T | undefined | Promise<T | undefined>;
}

interface TextQuestion extends Pick<vscode.InputBoxOptions, 'prompt' | 'placeHolder' | 'value'> {
  /** Returns the error message for an invalid answer. */
  readonly validate?: (text: string) => string | undefined;
}

export const required = (fault: string) => (text: string) => (text === '' ? fault : undefined);

/** A series of questions under one title. Each resolves with undefined if the user cancels. */
export class Questions {
  constructor(private readonly title: string) {}

  async pick<T>(
    placeHolder: string,
    choices: readonly Choice<T>[] | Promise<readonly Choice<T>[]>,
  ): Promise<T | undefined> {
    const options = { title: this.title, placeHolder, ignoreFocusOut: true };
    return (await vscode.window.showQuickPick(choices, options))?.choose();
  }

  async text({ validate, ...options }: TextQuestion): Promise<string | undefined> {
    // Escape the validation message, which renders links as a notification does.
    const validateInput = (text: string): string | undefined => given(validate?.(text.trim()), plainNotice);
    const settled = { title: this.title, ignoreFocusOut: true, validateInput };
    return (await vscode.window.showInputBox({ ...options, ...settled }))?.trim();
  }

  /** An input box would drop line breaks, so they are shown as `↵`. */
  async lines(question: TextQuestion): Promise<string | undefined> {
    const value = question.value?.replace(/\r?\n/g, '↵');
    return (await this.text({ ...question, value }))?.replaceAll('↵', '\n');
  }

  async wholeNumber(prompt: string, value: number, from: number, to: number): Promise<number | undefined> {
    const parsed = (text: string): number =>
      /^\d+([,_ ]\d{3})*$/.test(text) ? Number(text.replace(/\D/g, '')) : NaN;
    const fault = `Give a whole number from ${formatNumber(from)} to ${formatNumber(to)}.`;
    const validate = (text: string): string | undefined =>
      parsed(text) >= from && parsed(text) <= to ? undefined : fault;
    const text = await this.text({ prompt, value: String(value), validate });
    return text === undefined ? undefined : parsed(text);
  }

  /** `subject` names what needs the folder in the error message, such as "A gated run". */
  async folder(subject: string): Promise<string | undefined> {
    const folders = workspaceFolders();
    if (folders.length === 0) throw new Error(`${subject} works on a project. Open a folder first.`);
    if (folders.length === 1) return folders[0];
    const choices = folders.map((folder) => ({
      label: plainLabel(basename(folder)),
      description: plainLabel(folder),
      choose: () => folder,
    }));
    return this.pick('Which folder?', choices);
  }

  async profile(folder: string, first: readonly Choice<string>[] = []): Promise<string | undefined> {
    const found = await findProfiles(folder);
    const create: Choice<string> = {
      label: '$(add) Create Verification Profile',
      detail: 'Proposes checks for this project, and opens them for you to look over',
      choose: async () => {
        await vscode.commands.executeCommand('wheelhouse.createProfile', vscode.Uri.file(folder));
        return this.profile(folder, first);
      },
    };
    return this.pick('Which profile has the checks that must pass?', [
      ...first,
      ...found.map((path) => ({ ...fileItem(folder, path, 'beaker'), choose: () => path })),
      ...(found.length === 0 ? [create] : []),
      { label: '$(folder-opened) Another profile…', choose: () => browseJson(folder, 'Use Profile') },
    ]);
  }

  /** Lists all settings for editing until they are saved. If saving fails, the list reopens with the error. */
  async review<T, Saved>(
    draft: T,
    fieldsOf: (draft: T) => readonly Field<T>[],
    save: (draft: T) => Promise<Saved>,
    fault?: string,
  ): Promise<Saved | undefined> {
    const again = (next: T = draft): Promise<Saved | undefined> => this.review(next, fieldsOf, save);
    const refused = (error: unknown): Promise<Saved | undefined> =>
      this.review(draft, fieldsOf, save, messageOf(error));
    return this.pick<Saved>('Save, or choose what to change', [
      {
        label: '$(check) Save',
        detail: fault && `$(error) ${plainLabel(firstLine(fault))}`,
        choose: () => save(draft).catch(refused),
      },
      separator(),
      ...fieldsOf(draft).map(({ icon, name, value, change }) => ({
        label: `$(${icon}) ${name}`,
        description: plainLabel(firstLine(value)),
        choose: () => Promise.resolve().then(change).then(again, refused),
      })),
    ]);
  }
}

/** Turns the fields of a nested value into fields of the whole. */
export function fieldsWithin<Part, Whole>(
  fields: readonly Field<Part>[],
  put: (part: Part) => Whole,
): Field<Whole>[] {
  return fields.map((field) => ({ ...field, change: async () => given(await field.change(), put) }));
}

/** Applies `use`, unless the answer is undefined, as for a cancelled question. */
export function given<T, Result>(answer: T | undefined, use: (answer: T) => Result): Result | undefined {
  return answer === undefined ? undefined : use(answer);
}

export function fileItem(folder: string, path: string, icon: string): vscode.QuickPickItem {
  return {
    label: `$(${icon}) ${plainLabel(parse(path).name)}`,
    description: plainLabel(relative(folder, path)),
  };
}

export function separator(label = ''): Choice<never> {
  return { label, kind: vscode.QuickPickItemKind.Separator, choose: () => undefined };
}

export function faultOf(read: (text: string) => unknown): (text: string) => string | undefined {
  return (text) => {
    try {
      read(text);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
}
