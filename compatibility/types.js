// What the package's entries export, as an interface that compare.js reads. Asking the compiler whether new
// types are assignable to old ones would refuse additions, such as a problem code, and any private field.
import { createHash } from 'node:crypto';
import ts from 'typescript';

const { TypeFlags: Type, SymbolFlags, SignatureKind } = ts;

/** The exported types that programs write. They read the others. */
const WRITTEN_BY_PROGRAMS = /(Options|Data|Hook|Observer|Command|Aim)$/;
const MOST_DEFINITIONS = 50_000;

/** `entries` gives a declaration file for each name that can be imported. */
export function describeTypes(entries) {
  const program = ts.createProgram(Object.values(entries), {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: [],
  });
  const checker = program.getTypeChecker();
  const reader = new TypeReader(program);
  const parts = {};
  for (const [entry, file] of Object.entries(entries)) {
    for (const exported of checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(file)),
    )) {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const add = (name, direction, type) => (parts[name] = { direction, schema: reader.read(type, name) });
      if (symbol.flags & SymbolFlags.Value)
        add(`${entry} ${exported.name}`, 'received', checker.getTypeOfSymbol(symbol));
      if (symbol.flags & SymbolFlags.Type) {
        const direction = WRITTEN_BY_PROGRAMS.test(exported.name) ? 'sent' : 'received';
        add(`${entry} type ${exported.name}`, direction, checker.getDeclaredTypeOfSymbol(symbol));
      }
    }
  }
  return { parts, definitions: reader.definitions };
}

class TypeReader {
  definitions = {};
  #references = new Map();

  constructor(program) {
    this.program = program;
    this.checker = program.getTypeChecker();
  }

  /** A definition is named after the place where it was first met, so that a renewed baseline differs little. */
  read(type, place) {
    if (type.flags & (Type.Any | Type.Unknown | Type.Void)) return {};
    if (type.flags & Type.Never) return { anyOf: [] };
    if (type.flags & Type.Boolean) return { type: 'boolean' };
    if (type.flags & Type.BooleanLiteral) return { const: type.intrinsicName === 'true' };
    if (type.flags & (Type.StringLiteral | Type.NumberLiteral)) return { const: type.value };
    if (type.flags & Type.StringLike) return { type: 'string' };
    if (type.flags & Type.NonPrimitive) return { type: 'object' };
    if (type.intrinsicName) return { type: type.intrinsicName };
    // A type that depends on a parameter counts as the widest that it can be.
    if (type.flags & Type.Instantiable) {
      const widest = type.flags & Type.TypeParameter && this.checker.getBaseConstraintOfType(type);
      return widest ? this.read(widest, place) : {};
    }
    if (!this.#references.has(type)) {
      if (this.#references.size > MOST_DEFINITIONS) throw new Error(`The type of ${place} never ends.`);
      const $ref = createHash('sha256').update(place).digest('hex').slice(0, 12);
      this.#references.set(type, { $ref });
      this.definitions[$ref] = this.#define(type, place);
    }
    return this.#references.get(type);
  }

  #define(type, place) {
    const { checker } = this;
    const readAll = (types) => types.map((each, index) => this.read(each, `${place}<${index}>`));
    const primitive =
      type.isIntersection() && type.types.find(({ flags }) => flags & (Type.String | Type.Number));
    if (primitive) return this.read(primitive, place);
    if (type.isUnion()) return { anyOf: readAll(type.types) };
    if (checker.isArrayType(type) || checker.isTupleType(type))
      return { type: 'array', items: { anyOf: readAll(checker.getTypeArguments(type)) } };
    if (this.#isForeign(type)) {
      const given = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
      // A module's name is its path on this machine.
      const name = type.symbol.name.startsWith('"') ? 'module' : type.symbol.name;
      return { type: name, properties: { ...readAll(given.slice(0, type.target?.typeParameters?.length)) } };
    }
    const calls = [SignatureKind.Call, SignatureKind.Construct]
      .flatMap((kind) => checker.getSignaturesOfType(type, kind))
      .filter(({ declaration }) => !isHidden(declaration))
      .map((signature, index) => this.#call(signature, `${place}(${index})`));
    const fields = checker
      .getPropertiesOfType(type)
      .filter(({ valueDeclaration, name }) => !isHidden(valueDeclaration) && name !== 'prototype')
      .map((field) => ({
        // A well-known symbol's name ends in a number that changes from run to run.
        name: field.name.replace(/^__(@\w+)@\d+$/, '$1'),
        type: checker.getTypeOfSymbol(field),
        isOptional: Boolean(field.flags & SymbolFlags.Optional),
      }));
    const others = checker.getIndexTypeOfType(type, ts.IndexKind.String);
    return {
      ...this.#object(fields, place),
      ...(calls.length > 0 && { type: 'function', calls }),
      ...(others && { additionalProperties: this.read(others, `${place}.*`) }),
    };
  }

  #call(signature, place) {
    const { checker } = this;
    const parameters = signature.parameters.flatMap((parameter) => {
      const [type, node] = [checker.getTypeOfSymbol(parameter), parameter.valueDeclaration];
      if (!node?.dotDotDotToken || !checker.isTupleType(type))
        return { type, isOptional: Boolean(node?.questionToken ?? node?.dotDotDotToken) };
      return checker
        .getTypeArguments(type)
        .map((each, index) => ({ type: each, isOptional: index >= type.target.minLength }));
    });
    return {
      takes: this.#object(
        parameters.map((each, index) => ({ ...each, name: String(index) })),
        place,
      ),
      gives: this.read(signature.getReturnType(), `${place} result`),
    };
  }

  #object(fields, place) {
    return {
      type: 'object',
      properties: Object.fromEntries(
        fields.map(({ name, type }) => [name, this.read(type, `${place}.${name}`)]),
      ),
      required: fields.filter(({ isOptional }) => !isOptional).map(({ name }) => name),
    };
  }

  /** A class or interface of the language or of a library, such as `Promise`. Its name stands for its members. */
  #isForeign({ symbol }) {
    if (!(symbol?.flags & (SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.Module))) return false;
    const file = symbol.declarations[0].getSourceFile();
    return (
      this.program.isSourceFileDefaultLibrary(file) || this.program.isSourceFileFromExternalLibrary(file)
    );
  }
}

function isHidden(declaration) {
  if (!declaration) return false;
  if (ts.getJSDocTags(declaration).some(({ tagName }) => tagName.text === 'internal')) return true;
  const isPrivate =
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return Boolean(isPrivate) || (declaration.name !== undefined && ts.isPrivateIdentifier(declaration.name));
}
