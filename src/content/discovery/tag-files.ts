import { quote, warningOf, type Problem } from '../../engine/kernel/findings.js';
import { foldName } from '../../engine/kernel/names.js';
import { checkTagName, type DeclaredTag } from '../../engine/tags/tag-name.js';
import type { TagRedirect } from '../../engine/tags/tag-redirects.js';
import type { Report } from '../diagnostics.js';
import { filesMatching, foldersNamed, type Entry, type ProjectFolder } from '../files/project-folder.js';
import { isAuthored, Walk } from '../files/walk.js';
import { findTagMacros } from '../formats/cpp-tags.js';
import { listOf, parseIni, parseStruct, unquote, type IniLine } from '../formats/ini.js';

interface Place {
  readonly file: string;
  readonly line: number;
}

export type FoundTags = Pick<TagFiles, 'tags' | 'redirects'>;

/** Gathers the tags and redirects of ini and C++ files. Nothing in them is worse than a warning. */
export class TagFiles {
  readonly tags: (DeclaredTag & Place)[] = [];
  readonly redirects: (TagRedirect & Place)[] = [];

  constructor(private readonly project: ProjectFolder) {}

  /** `entries` are those of the project's folder or of a plugin's. */
  read(entries: readonly Entry[], report: Report): void {
    const { project } = this;
    const warn: Report = (diagnostic) => report({ ...diagnostic, severity: 'warning' });
    const config = project.listInside(entries, 'Config', warn);
    const iniFiles = [
      ...filesMatching(config, /^DefaultGameplayTags\.ini$/i),
      ...filesMatching(project.listInside(config, 'Tags', warn), /\.ini$/i),
    ];
    const cppFiles = new Walk(project, warn).files(foldersNamed(entries, 'Source'), /\.cpp$/i, isAuthored);
    for (const { path } of [...iniFiles, ...cppFiles]) {
      const text = project.readText(path);
      if (!text.ok) warn(text.error);
      else if (/\.ini$/i.test(path)) this.#readIni(parseIni(text.value), project.nameOf(path), warn);
      else this.#readCpp(text.value, project.nameOf(path), warn);
    }
  }

  #readIni(lines: readonly IniLine[], file: string, warn: Report): void {
    for (const { value, line } of listOf(lines, 'GameplayTagList', byField('Tag'))) {
      const name = fieldOf(value, 'Tag');
      if (name === undefined) warn({ ...expected('(Tag="…",DevComment="…")'), file, line });
      else this.#addTag({ name, comment: fieldOf(value, 'DevComment') ?? '', file, line }, warn);
    }
    for (const { value, line } of listOf(lines, 'GameplayTagRedirects', byField('OldTagName'))) {
      const [from, to] = [fieldOf(value, 'OldTagName'), fieldOf(value, 'NewTagName')];
      if (from === undefined || to === undefined) {
        warn({ ...expected('(OldTagName="…",NewTagName="…")'), file, line });
        continue;
      }
      const warning = checkTagName(from) ?? checkTagName(to);
      if (warning === undefined) this.redirects.push({ from, to, file, line });
      else warn({ ...warning, file, line });
    }
    for (const { value, line } of listOf(lines, 'GameplayTagTableList', unquote)) {
      const message = `GameplayTagTableList names ${quote(unquote(value))}, a binary asset, which is not read. Export it as CSV, and list that under "tagTables" in a definition file.`;
      warn({ ...warningOf('binary_tag_table', message), file, line });
    }
  }

  #readCpp(source: string, file: string, warn: Report): void {
    for (const { name, comment, line } of findTagMacros(source)) {
      if (name === undefined) warn({ ...expected('the tag as a string literal'), file, line });
      else this.#addTag({ name, comment, file, line }, warn);
    }
  }

  #addTag(tag: DeclaredTag & Place, warn: Report): void {
    const warning = checkTagName(tag.name);
    if (warning === undefined) this.tags.push(tag);
    else warn({ ...warning, file: tag.file, line: tag.line });
  }
}

function fieldOf(struct: string, key: string): string | undefined {
  return parseStruct(struct)?.get(foldName(key))?.trim();
}

function byField(key: string): (struct: string) => string {
  return (struct) => fieldOf(struct, key) ?? struct;
}

function expected(form: string): Problem {
  return warningOf('malformed_line', `This line is skipped: expected ${form}.`);
}
