import * as z from 'zod';
import { curveOf } from '../curves/curve.js';
import { errorOf, type Finding } from '../kernel/findings.js';
import { markText } from '../kernel/markers.js';
import { didYouMean } from '../kernel/names.js';
import { findFields } from '../kernel/plain-data.js';
import { describeThrown } from '../kernel/result.js';
import type { WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { compileFormula, type Formula } from './compiler.js';
import type { Party } from './formula-scope.js';

const LONGEST_FORMULA = 2000;

export interface FormulaUses {
  readonly names: { readonly section: string; readonly name: string; readonly party: Party | undefined }[];
  readonly variables: string[];
  readonly builtIns: string[];
}

/** What a formula names. Throws if it is malformed. */
export function inspectFormula(text: string): FormulaUses {
  const uses: FormulaUses = { names: [], variables: [], builtIns: [] };
  compileFormula(text, {
    name(section, name, party) {
      uses.names.push({ section, name, party });
      return name;
    },
    curve: () => () => 0,
    variable: (name, isBuiltIn) => (isBuiltIn ? uses.builtIns : uses.variables).push(name),
  });
  return uses;
}

/** Always under the key `formula`. It links to its own text, once every name in it has been checked. */
export const formulaSchema: z.ZodType<string> = z
  .union([z.string().trim().min(1).max(LONGEST_FORMULA), z.number().transform(String)])
  .transform((text, context) => {
    try {
      return markText(text, inspectFormula(text).names);
    } catch (thrown) {
      context.issues.push({
        code: 'custom',
        input: text,
        message: `The formula is wrong. ${describeThrown(thrown)}`,
      });
      return z.NEVER;
    }
  });

export function formulaOf(content: WorldContent, text: string): Formula {
  return content.derive(bindFormula, text);
}

/** For a formula that a command brings, which must not be remembered. */
export function bindFormula(content: WorldContent, text: string): Formula {
  return compileFormula(text, {
    name(section, written) {
      const name = section === TAGS ? content.redirect(written) : written;
      return content.declaredName(section, name) ?? name;
    },
    curve: (name) => curveOf(content, name),
    variable: () => undefined,
  });
}

/** Reports each formula in a linked definition that reads a variable which is not set there. */
export function checkVariables(
  definition: unknown,
  known: { variables?: readonly string[]; hasDistance?: true },
): Finding[] {
  const { variables: set, hasDistance } = known;
  return findFields(definition, 'formula').flatMap(({ value, path }) => {
    if (typeof value !== 'string' || path.some((key) => key === 'data' || key === 'custom')) return [];
    const { variables, builtIns } = inspectLeniently(value);
    const messages = variables
      .filter((name) => !set?.includes(name))
      .map((name) =>
        set
          ? `No step of this ability sets vars.${name}.${didYouMean(name, set)}`
          : `vars.${name} can be read only in an ability's steps.`,
      );
    if (builtIns.includes('distance') && !hasDistance)
      messages.push('distance can be read only in a targeting task.');
    return messages.map((message) => ({ ...errorOf('unknown_reference', message), path }));
  });
}

/** A project's own type may have a field called `formula` that is something else. */
export function inspectLeniently(text: string): FormulaUses {
  try {
    return inspectFormula(text);
  } catch {
    return { names: [], variables: [], builtIns: [] };
  }
}
