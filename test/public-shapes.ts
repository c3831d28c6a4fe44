// The package's public types as a flat list of facts, one a line, such as `index Estimate.map.rssMB: number`.
// Internal names do not appear in it, so types may be moved and renamed. `npx tsx test/public-shapes.ts` prints it.
import { fileURLToPath } from "node:url";
import ts from "typescript";

const ENTRIES = ["index", "node", "workers"];
const declarationFile = (entry) => fileURLToPath(new URL(`../build/dist/${entry}.d.ts`, import.meta.url));

export function publicShapes() {
  const options = { strict: true, types: [], target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve };
  const program = ts.createProgram(ENTRIES.map(declarationFile), options);
  const checker = program.getTypeChecker();
  const exported = ENTRIES.flatMap((entry) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(declarationFile(entry)));
    return checker.getExportsOfModule(module).map((alias) => {
      const symbol = checker.getAliasedSymbol(alias);
      const isType = symbol.flags & ts.SymbolFlags.Type;
      const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
      return { entry, name: alias.name, type, isType };
    });
  });
  const namesOf = (type) => exported.filter((each) => each.isType && each.type === type).map(({ name }) => name);
  const isBuiltIn = (symbol) =>
    symbol?.declarations?.every((at) => program.isSourceFileDefaultLibrary(at.getSourceFile()));

  function* describe(path, type, isRoot = false) {
    if (type.isUnion()) {
      for (const member of type.types) yield* describe(path, member);
    } else if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) {
      yield `${path}: ${checker.typeToString(type)}`;
    } else if (!isRoot && namesOf(type).length > 0) {
      for (const name of namesOf(type)) yield `${path}: ${name}`;
    } else if (checker.isTupleType(type)) {
      for (const [at, item] of checker.getTypeArguments(type).entries()) yield* describe(`${path}[${at}]`, item);
    } else if (isBuiltIn(type.symbol) && !type.symbol.name.startsWith("__")) {
      yield `${path}: ${type.symbol.name}`;
      const [item] = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
      if (item && !/\dArray$/.test(type.symbol.name)) yield* describe(`${path}<>`, item);
    } else yield* describeMembers(path, type);
  }

  function* describeMembers(path, type) {
    for (const signature of type.getCallSignatures()) {
      for (const [at, parameter] of signature.parameters.entries()) {
        const optional = checker.isOptionalParameter(parameter.valueDeclaration) ? "?" : "";
        yield* describe(`${path}(${at}${optional})`, checker.getTypeOfSymbol(parameter));
      }
      yield* describe(`${path}()`, signature.getReturnType());
    }
    for (const { type: value } of checker.getIndexInfosOfType(type)) yield* describe(`${path}[key]`, value);
    for (const property of type.getProperties().filter((each) => !isBuiltIn(each))) {
      const optional = property.flags & ts.SymbolFlags.Optional ? "?" : "";
      yield* describe(`${path}.${property.name}${optional}`, checker.getTypeOfSymbol(property));
    }
  }

  const lines = exported.flatMap(({ entry, name, type }) => [...describe(`${entry} ${name}`, type, true)]);
  return [...new Set(lines)].filter((line) => !/\?\)?: undefined$/.test(line)).sort();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(publicShapes().join("\n"));
