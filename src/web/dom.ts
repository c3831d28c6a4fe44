// Elements from values. Text only ever goes in as text, never as markup.
import type { Verdict } from "../model/causes.ts";
import { HeapcastError } from "../util/errors.ts";

export type Child = Node | string | null | undefined | false;

const dropEmpty = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...dropEmpty(children));
  return element;
}

export const fill = (parent: Element, ...children: Child[]): void => parent.replaceChildren(...dropEmpty(children));
export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export const card = (id: string, title: string, ...children: Child[]): HTMLElement =>
  h("section", { id, className: "card", ariaLabel: title }, h("h2", {}, title), ...children);

export const button = (label: string, onclick: () => unknown, className = ""): HTMLButtonElement =>
  h("button", { type: "button", className, onclick }, label);

/** A heading over a list, or nothing if the list is empty. */
export function bullets(heading: string, items: readonly string[]): Child {
  return items.length > 0 && h("div", {}, h("h3", {}, heading), h("ul", {}, ...items.map((item) => h("li", {}, item))));
}

export function table(head: string[], rows: Child[][]): HTMLElement {
  const line = (tag: "th" | "td", cells: Child[]): HTMLElement => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  const body = h("tbody", {}, ...rows.map((row) => line("td", row)));
  return h("div", { className: "scrolls" }, h("table", {}, h("thead", {}, line("th", head)), body));
}

const MARKS = { fits: "✓ fits", "at-risk": "! at risk", fails: "✕ fails" };
export const badge = (verdict: Verdict): HTMLElement => h("span", { className: `badge ${verdict}` }, MARKS[verdict]);

export function field(id: string, label: string, control: HTMLElement, ...more: Child[]): HTMLElement {
  control.id = id;
  return h("div", { className: "field" }, h("label", { htmlFor: id }, label), control, ...more);
}

export function select(options: Record<string, string>, onchange: () => void, value?: string): HTMLSelectElement {
  const choices = Object.entries(options).map(([key, label]) =>
    h("option", { value: key, selected: key === value }, label),
  );
  return h("select", { onchange }, ...choices);
}

export const isAbort = (error: unknown): boolean => error instanceof HeapcastError && error.code === "aborted";
export const errorText = (error: unknown): HTMLElement =>
  h("p", { className: "error", role: "alert" }, error instanceof Error ? error.message : String(error));

/** Returns the call that asks for `work`. Requests that come while it runs become one more run. */
export function coalesced(work: () => Promise<void>): () => void {
  let running = false;
  let again = false;
  return async function request(): Promise<void> {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

/** A box for a chart that is drawn again whenever its width changes. */
export function chartBox(): { element: HTMLElement; draw(chart: (width: number) => Element): void } {
  const element = h("figure");
  element.style.margin = "0";
  let latest: ((width: number) => Element) | null = null;
  let drawnWidth = 0;
  const render = (): void => {
    drawnWidth = element.clientWidth;
    if (latest && drawnWidth > 0) element.replaceChildren(latest(drawnWidth));
  };
  new ResizeObserver(() => element.clientWidth !== drawnWidth && requestAnimationFrame(render)).observe(element);
  return {
    element,
    draw(chart) {
      latest = chart;
      render();
    },
  };
}
