import { parseSettings, type SettingsReader } from '../../src/shared/settings';

/** Options for a window whose settings.json holds what `current` returns, by section. */
export function withSettings(current: () => Record<string, Record<string, unknown>>) {
  const readSettings: SettingsReader = (section) =>
    parseSettings(section, (name) => current()[section]?.[name]);
  return { readSettings };
}
