// The form of settings. An empty field leaves its setting as it was in the sample.
import type { Estimate } from "../estimate/types.ts";
import { settingName } from "../model/setting-rules.ts";
import { settingKeys, SETTINGS } from "../model/setting-table.ts";
import type { Settings } from "../model/settings.ts";
import { HeapcastError } from "../util/errors.ts";
import { button, errorText, fill, h } from "./dom.ts";
import { SettingField } from "./setting-field.ts";

export interface Controls {
  element: HTMLElement;
  /** Null, with the error beside its field, if one cannot be read. */
  read(): Settings | null;
  set(settings: Settings): void;
  /** Shows what an estimate used in the fields that are empty. */
  reflect(estimate: Estimate): void;
  /** Puts an error beside the field of its setting, or else under them all. */
  showError(error: unknown): void;
}

function readFields(fields: SettingField[], fieldless: Settings): Settings | null {
  const values = fields.map((field) => [field.key, field.read()] as const);
  if (values.some(([, value]) => value === null)) return null;
  const settings: Settings = { ...fieldless, ...Object.fromEntries(values.filter(([, value]) => value !== undefined)) };
  if (settings.input) delete settings.inputFiles;
  return settings;
}

function writeFields(fields: SettingField[], settings: Settings): void {
  for (const field of fields) if (field.key in settings) field.write(settings[field.key as keyof Settings]);
}

/** The fields with sliders, and the rest folded away under them. */
function layOut(fields: SettingField[], ...footer: HTMLElement[]): HTMLElement {
  const sized = fields.filter(({ key }) => SETTINGS[key].stops).map(({ element }) => element);
  const platform = fields.filter(({ key }) => !SETTINGS[key].stops).map(({ element }) => element);
  return h(
    "aside",
    { className: "card controls", ariaLabel: "Settings" },
    h("h2", {}, "The big job"),
    ...sized,
    h("details", {}, h("summary", {}, "Platform"), ...platform),
    ...footer,
  );
}

export function createControls(initial: Settings, onChange: () => void): Controls {
  const fields = settingKeys((row) => row.label && !row.only).map((key) => new SettingField(key, onChange));
  const findField = (key: string | undefined): SettingField | undefined => fields.find((field) => field.key === key);
  writeFields(fields, initial);

  /** What a report was saved with that no field holds. */
  let fieldless: Settings = Object.fromEntries(Object.entries(initial).filter(([key]) => !findField(key)));
  const names = Object.keys(fieldless).join(", ");
  const alsoSet = h("p", { className: "soft" }, names && `Also set: ${names}.`);
  const generalError = h("div");
  const reset = button("Reset to the sample", () => {
    for (const field of fields) field.clear();
    fieldless = {};
    fill(alsoSet);
    onChange();
  });

  return {
    element: layOut(fields, generalError, alsoSet, h("p", {}, reset)),
    read() {
      fill(generalError);
      return readFields(fields, fieldless);
    },
    set(settings) {
      writeFields(fields, settings);
      onChange();
    },
    reflect: (estimate) => fields.forEach((field) => field.reflect(estimate)),
    showError(error) {
      const field = error instanceof HeapcastError && findField(error.setting);
      if (field) field.showError(error.message.replace(settingName(field.key), "This"));
      else fill(generalError, errorText(error));
    },
  };
}
