// The form of settings. An empty field leaves its setting as it was in the sample.
import { parseSizeMB } from "../config/units.ts";
import type { Estimate } from "../estimate/types.ts";
import type { Settings } from "../model/settings.ts";
import { parseCollector, parseHadoop, parseJdk, wholeNumber, type Parser } from "../text/values.ts";
import { HeapcastError } from "../util/errors.ts";
import { DIMENSIONS, magnitude, type DimensionKey, type Value } from "./dimensions.ts";
import { button, errorText, field, fill, h, select } from "./dom.ts";

const PLATFORM: Record<string, [label: string, parse: Parser<Value>, choices?: Record<string, string>]> = {
  hadoop: ["Hadoop", parseHadoop, { "1.x": "1", "2.x": "2", "3.x": "3" }],
  jdk: ["JDK", parseJdk],
  gc: ["Collector", parseCollector, { parallel: "Parallel", g1: "G1", serial: "Serial", cms: "CMS" }],
  nodeMemoryMB: ["Node memory, MB", parseSizeMB],
  nodeCores: ["Node cores", wholeNumber(1)],
};

export interface Controls {
  element: HTMLElement;
  /** Null, with the error beside its field, if one cannot be read. */
  read(): Settings | null;
  set(settings: Settings): void;
  /** Shows what an estimate used in the fields that are empty. */
  reflect(estimate: Estimate): void;
  /** Puts an error beside the field that it names, or else under them all. */
  blame(error: unknown): void;
}

interface Entry {
  input: HTMLInputElement | HTMLSelectElement;
  slider?: HTMLInputElement;
  problem: HTMLElement;
  parse: (text: string) => Value;
}

export function createControls(initial: Settings, onChange: () => void): Controls {
  const entries = new Map<string, Entry>();
  const general = h("div");
  /** What a report was saved with that no field holds. */
  let fixed = Object.fromEntries(Object.entries(initial).filter(([key]) => !(key in DIMENSIONS || key in PLATFORM)));

  function add(
    key: string,
    label: string,
    parse: Parser<Value>,
    input: Entry["input"],
    slider?: HTMLInputElement,
  ): HTMLElement {
    const problem = h("div", { id: `${key}-problem` });
    input.setAttribute("aria-describedby", problem.id);
    entries.set(key, { input, slider, problem, parse: (text) => parse(text, label) });
    return field(key, label, input, slider, problem);
  }
  const textBox = (): HTMLInputElement => h("input", { type: "text", autocomplete: "off", oninput: onChange });
  const sized = Object.entries(DIMENSIONS).map(([key, { label, parse, ladder }]) => {
    const input = textBox();
    const slider = h("input", { type: "range", max: String(ladder.length - 1), ariaLabel: `${label}, slider` });
    slider.oninput = () => {
      input.value = slider.ariaValueText = String(ladder[slider.valueAsNumber]);
      onChange();
    };
    return add(key, label, parse, input, slider);
  });
  const platform = Object.entries(PLATFORM).map(([key, [label, parse, choices]]) =>
    add(key, label, parse, choices ? select({ "": "as in the sample", ...choices }, onChange) : textBox()),
  );

  function mark({ input, problem }: Entry, error: unknown): void {
    input.ariaInvalid = error ? "true" : null;
    fill(problem, error !== null && errorText(error));
    if (error) input.closest("details")?.setAttribute("open", "");
  }
  function write(settings: Settings): void {
    for (const [key, value] of Object.entries(settings)) {
      const input = entries.get(key)?.input;
      if (input)
        input.value = key === "hadoop" && value ? `${value}.x` : String(value ?? (key === "xmsMB" ? "unset" : ""));
    }
  }
  write(initial);

  const kept = h(
    "p",
    { className: "soft" },
    Object.keys(fixed).length > 0 && `Also set: ${Object.keys(fixed).join(", ")}.`,
  );
  const reset = button("Reset to the sample", () => {
    for (const { input } of entries.values()) input.value = "";
    [fixed, kept.textContent] = [{}, ""];
    onChange();
  });
  return {
    element: h(
      "aside",
      { className: "card controls", ariaLabel: "Settings" },
      ...[h("h2", {}, "The big job"), ...sized, h("details", {}, h("summary", {}, "Platform"), ...platform)],
      ...[general, kept, h("p", {}, reset)],
    ),
    read() {
      fill(general);
      const settings: Record<string, unknown> = { ...fixed };
      let sound = true;
      for (const [key, entry] of entries) {
        try {
          if (entry.input.value.trim() !== "") settings[key] = entry.parse(entry.input.value);
          mark(entry, null);
        } catch (error) {
          mark(entry, error);
          sound = false;
        }
      }
      if (settings.input) delete settings.inputFiles;
      return sound ? settings : null;
    },
    set(settings) {
      write(settings);
      onChange();
    },
    reflect(estimate) {
      for (const [key, { input, slider, parse }] of entries) {
        const dimension = DIMENSIONS[key as DimensionKey] as (typeof DIMENSIONS)[DimensionKey] | undefined;
        const used = dimension?.of(estimate) ?? estimate.effective[key]?.value ?? "";
        if (input instanceof HTMLInputElement) input.placeholder = String(used);
        if (!slider || !dimension || input.ariaInvalid || slider === document.activeElement) continue;
        const size = magnitude(key === "xmsMB" && input.value.trim() === "xmx" ? parse("xmx") : (used as Value));
        slider.valueAsNumber = Math.max(
          0,
          dimension.ladder.findLastIndex((value) => magnitude(value) <= size),
        );
      }
    },
    blame(error) {
      const entry = error instanceof HeapcastError && entries.get(error.setting ?? "");
      if (entry) mark(entry, error.message.replace(/^\w+ \(--[\w-]+\)/, "This"));
      else fill(general, errorText(error));
    },
  };
}
