import { errorOf, warningOf } from '../../engine/kernel/findings.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { foldName } from '../../engine/kernel/names.js';
import { isList, isPlainObject } from '../../engine/kernel/plain-data.js';
import { formatPath, type ValuePath } from '../../engine/kernel/schemas.js';
import type { Report } from '../diagnostics.js';
import type { ProjectFolder } from '../files/project-folder.js';
import type { Document } from '../formats/document.js';
import { parseJson } from '../formats/json.js';

interface Origin {
  readonly file: string;
  readonly document: Document;
  readonly report: Report;
}

/** An object of a `.uplugin` or `.uproject`. Keys match in any case; a value of the wrong type warns. */
export class DescriptorFields {
  readonly #values: NameMap<unknown>;

  private constructor(
    private readonly origin: Origin,
    private readonly path: ValuePath,
    values: object,
  ) {
    this.#values = new NameMap<unknown>(Object.entries(values));
  }

  static read(project: ProjectFolder, path: string, report: Report): DescriptorFields | undefined {
    const file = project.nameOf(path);
    const text = project.readText(path);
    const parsed = text.ok
      ? parseJson(text.value, project.limits, 'last wins')
      : { ...text, error: [text.error] };
    if (!parsed.ok) {
      for (const problem of parsed.error) report({ ...problem, file });
      return undefined;
    }
    const document = parsed.value;
    if (isPlainObject(document.value))
      return new DescriptorFields({ file, document, report }, [], document.value);
    report({ ...errorOf('invalid_descriptor', 'A descriptor is a JSON object: { … }.'), file, line: 1 });
    return undefined;
  }

  byFoldedKey(): Map<string, unknown> {
    return new Map(Array.from(this.#values, ([key, value]) => [foldName(key), value]));
  }

  get(key: string): unknown {
    return this.#values.get(key) ?? undefined;
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : this.#ignore(key, 'text');
  }

  flag(key: string): boolean | undefined {
    const value = this.get(key);
    const written = typeof value === 'string' ? foldName(value.trim()) : value;
    if (written === true || written === 'true' || written === 1) return true;
    if (written === false || written === 'false' || written === 0) return false;
    return this.#ignore(key, 'true or false');
  }

  texts(key: string): string[] {
    const items = this.#list(key);
    const texts = items.filter((item) => typeof item === 'string');
    if (texts.length < items.length)
      this.warn('ignored_value', 'Entries that are not text are ignored.', key);
    return texts;
  }

  /** The entries of `Plugins` by name. Of two with one name, the last wins. */
  plugins(): NameMap<DescriptorFields> {
    const plugins = new NameMap<DescriptorFields>();
    const listPath = this.#pathOf('Plugins');
    for (const [index, item] of this.#list('Plugins').entries()) {
      const entry = new DescriptorFields(this.origin, [...listPath, index], isPlainObject(item) ? item : {});
      const name = entry.text('Name')?.trim();
      if (name) plugins.set(name, entry);
      else entry.warn('ignored_value', 'This entry is ignored: expected { "Name": …, "Enabled": true }.');
    }
    return plugins;
  }

  warn(code: string, message: string, key?: string): void {
    const { file, document, report } = this.origin;
    const path = key === undefined ? this.path : this.#pathOf(key);
    report({ ...warningOf(code, message), file, line: document.lineOf(path), path: formatPath(path) });
  }

  #pathOf(key: string): ValuePath {
    return [...this.path, this.#values.declaredName(key) ?? key];
  }

  #list(key: string): readonly unknown[] {
    const value = this.get(key);
    return isList(value) ? value : (this.#ignore(key, 'a list') ?? []);
  }

  #ignore(key: string, expected: string): undefined {
    if (this.get(key) !== undefined)
      this.warn('ignored_value', `This value is ignored: expected ${expected}.`, key);
    return undefined;
  }
}
