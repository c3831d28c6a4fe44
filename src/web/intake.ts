// Files from a drop, a file picker, a paste or an example.
import EXAMPLE_FILES from "virtual:examples";
import type { InputFile } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import { HeapcastError } from "../util/errors.ts";
import { button, byId } from "./dom.ts";

const MAX_BYTES = 2 ** 30;
const EXAMPLES: [folder: string, label: string, settings: Settings][] = [
  ["wordcount", "A sample of a word count", { input: "36GB", splitMB: 128, reducers: 18 }],
  ["failure", "A job that failed", {}],
];

/** `example` is given where the files replace those so far, with the settings to start from. */
export type OnFiles = (files: Promise<InputFile[]>, example?: Settings) => void;

async function readAll(named: [name: string, file: File][]): Promise<InputFile[]> {
  const wanted = named.filter(([, file]) => !file.name.startsWith("."));
  if (wanted.reduce((bytes, [, file]) => bytes + file.size, 0) > MAX_BYTES) {
    throw new HeapcastError("too-large", "That is over 1 GB of files. Give only the folder of one job.");
  }
  return Promise.all(wanted.map(async ([name, file]) => ({ name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

async function walk(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    return [
      [
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ],
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][][] = [];
  // A reader gives a hundred entries at a time, and then none.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(walk))));
  }
}

/** A drop's items can be reached only while its event lasts. */
function dropped({ items }: DataTransfer): Promise<InputFile[]> {
  const walks = [...items].map((item): Promise<[string, File][]> | [string, File][] => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? walk(entry) : file ? [[file.name, file]] : [];
  });
  return Promise.all(walks).then((found) => readAll(found.flat()));
}

function exampleFiles(folder: string): InputFile[] {
  return Object.entries(EXAMPLE_FILES)
    .filter(([name]) => name.startsWith(`${folder}/`))
    .map(([name, base64]) => ({ name, bytes: Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)) }));
}

export function listenForFiles(onFiles: OnFiles): void {
  for (const id of ["files", "folder"]) {
    const input = byId<HTMLInputElement>(id);
    byId(`choose-${id}`).onclick = () => input.click();
    input.onchange = () => {
      onFiles(readAll([...input.files!].map((file) => [file.webkitRelativePath || file.name, file])));
      input.value = "";
    };
  }
  let pastes = 0;
  byId("paste-form").onsubmit = (event) => {
    event.preventDefault();
    const bytes = new TextEncoder().encode(byId<HTMLTextAreaElement>("paste").value);
    onFiles(Promise.resolve([{ name: ++pastes > 1 ? `pasted text ${pastes}` : "pasted text", bytes }]));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") onFiles(dropped(event.dataTransfer));
    });
  }
  for (const [folder, label, settings] of EXAMPLES) {
    byId("examples").append(button(label, () => onFiles(Promise.resolve(exampleFiles(folder)), settings)));
  }
}
