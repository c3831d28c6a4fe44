// One setting's field: a text box or a menu, a slider if it has stops, and a place for its error.
import type { Estimate } from "../estimate/types.ts";
import type { SettingKey } from "../model/setting-checks.ts";
import { SETTINGS } from "../model/setting-table.ts";
import { parseField } from "../text/values.ts";
import { errorText, field, fill, h, select } from "./dom.ts";
import { magnitude, usedValue, type SliderKey, type Value } from "./sliders.ts";

function createSlider(label: string, stops: readonly Value[], onSlide: (text: string) => void): HTMLInputElement {
  const slider = h("input", { type: "range", max: String(stops.length - 1), ariaLabel: `${label}, slider` });
  slider.oninput = () => {
    slider.ariaValueText = String(stops[slider.valueAsNumber]);
    onSlide(slider.ariaValueText);
  };
  return slider;
}

/** A value as its field holds it. */
function fieldText(key: SettingKey, value: unknown): string {
  if (key === "hadoop" && value) return `${value}.x`;
  return String(value ?? (key === "xmsMB" ? "unset" : ""));
}

export class SettingField {
  readonly key: SettingKey;
  readonly element: HTMLElement;
  readonly #input: HTMLInputElement | HTMLSelectElement;
  readonly #slider: HTMLInputElement | undefined;
  readonly #problem: HTMLElement;

  constructor(key: SettingKey, onChange: () => void) {
    const { label = key, menu, stops } = SETTINGS[key];
    const onSlide = (text: string): void => {
      this.#input.value = text;
      onChange();
    };
    this.key = key;
    this.#input = menu
      ? select({ "": "as in the sample", ...menu }, onChange)
      : h("input", { type: "text", autocomplete: "off", oninput: onChange });
    this.#slider = stops && createSlider(label, stops, onSlide);
    this.#problem = h("div", { id: `${key}-problem` });
    this.#input.setAttribute("aria-describedby", this.#problem.id);
    this.element = field(key, label, this.#input, this.#slider, this.#problem);
  }

  /** The value: undefined if the field is empty, and null, with the error shown, if it cannot be read. */
  read(): Value | null | undefined {
    const text = this.#input.value;
    this.#input.ariaInvalid = null;
    fill(this.#problem);
    try {
      return text.trim() === "" ? undefined : parseField(this.key, text);
    } catch (error) {
      this.showError(error);
      return null;
    }
  }

  write(value: unknown): void {
    this.#input.value = fieldText(this.key, value);
  }

  clear(): void {
    this.#input.value = "";
  }

  showError(error: unknown): void {
    this.#input.ariaInvalid = "true";
    fill(this.#problem, errorText(error));
    this.#input.closest("details")?.setAttribute("open", "");
  }

  /** Shows the value that an estimate used, as the placeholder and on the slider. */
  reflect(estimate: Estimate): void {
    const used = this.#slider
      ? usedValue(this.key as SliderKey, estimate)
      : (estimate.effective[this.key]?.value ?? "");
    if (this.#input instanceof HTMLInputElement) this.#input.placeholder = String(used);
    if (!this.#slider || this.#input.ariaInvalid || this.#slider === document.activeElement) return;
    // An estimate gives an -Xms of `xmx` as a size, but the slider has a stop for the word.
    const size = magnitude(this.#input.value.trim() === "xmx" ? "xmx" : (used as Value));
    const stop = SETTINGS[this.key].stops!.findLastIndex((value) => magnitude(value) <= size);
    this.#slider.valueAsNumber = Math.max(0, stop);
  }
}
