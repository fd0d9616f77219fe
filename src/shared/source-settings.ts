// The types of setting that an event source can have. Its flag, its question and its validation follow from the type.

interface Flag {
  /** As commander takes it, such as `--port <n>`. */
  readonly flag: string;
  readonly help: string;
}

interface Question {
  readonly prompt: string;
  readonly placeHolder?: string;
}

/** A line in the form's final list. A setting without one is asked for as soon as the source is picked. */
export interface SettingRow {
  /** A codicon. */
  readonly icon: string;
  readonly name: string;
}

/** `missing` is the message for an empty answer. */
type RequiredText = Flag & Question & { readonly type: 'text' | 'path'; readonly missing: string };
type OptionalText = Flag &
  Question & {
    readonly type: 'text' | 'path';
    readonly missing?: undefined;
    readonly row?: SettingRow & { readonly unset: string };
  };
export type TextSetting = RequiredText | OptionalText;
/** A program and its arguments. */
type CommandSetting = Question & { readonly type: 'command' };
/** A whole number from 1 to `max`. */
type NumberSetting = Flag &
  Question & { readonly type: 'number'; readonly initial: number; readonly max: number };
type SwitchSetting = Flag & {
  readonly type: 'switch';
  readonly row: SettingRow;
  readonly on: string;
  readonly off: string;
};
/** The first of the `labels` is the default. */
type ChoiceSetting<Value extends string> = Flag & {
  readonly type: 'choice';
  readonly row: SettingRow;
  readonly labels: Readonly<Record<Value, string>>;
};
/** Set by the entry that the user picks in the form's list of sources. It has no flag. */
type PresetSetting = { readonly type: 'preset' };

export type SourceSetting =
  TextSetting | CommandSetting | NumberSetting | SwitchSetting | ChoiceSetting<string> | PresetSetting;

/** The types of setting that yield a `Value`. */
export type SettingFor<Value> =
  | (string extends Value ? (undefined extends Value ? OptionalText : RequiredText) : never)
  | ([Value] extends [readonly string[]] ? CommandSetting : never)
  | ([Value] extends [number] ? NumberSetting : never)
  | (boolean | undefined extends Value ? SwitchSetting : never)
  | ([Value] extends [string] ? ChoiceSetting<Value> | PresetSetting : never);
