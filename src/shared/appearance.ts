export interface Appearance {
  /** In pixels. */
  readonly fontSize: number;
  /** The opacity of the background image, from 0 to 1. */
  readonly opacity: number;
}

const FONT_SIZE = { min: 12, max: 24, default: 14 };
const OPACITY_PERCENT = { min: 0, max: 100, default: 15 };

/** VS Code only underlines a setting that is out of range or of the wrong type, so we validate it here. */
export function toAppearance(fontSize: unknown, opacityPercent: unknown): Appearance {
  return {
    fontSize: clampSetting(FONT_SIZE, fontSize),
    opacity: clampSetting(OPACITY_PERCENT, opacityPercent) / 100,
  };
}

function clampSetting(range: typeof FONT_SIZE, setting: unknown): number {
  const value = Number.parseFloat(String(setting));
  return Number.isNaN(value) ? range.default : Math.min(range.max, Math.max(range.min, value));
}
