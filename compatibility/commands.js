// The command line, as an interface that compare.js reads.

export function describeCommands(program) {
  return { parts: Object.fromEntries(partsOf(program, program.name())), definitions: {} };
}

function partsOf(command, path) {
  const [properties, required] = [{}, []];
  const add = (names, { argChoices }, isRequired, type) => {
    for (const name of names.filter(Boolean)) properties[name] = argChoices ? { enum: argChoices } : { type };
    if (isRequired) required.push(names[0]);
  };
  for (const option of command.options) {
    const type = option.required ? 'string' : 'boolean';
    add([option.long, option.short, option.envVar], option, option.mandatory, type);
  }
  command.registeredArguments.forEach((each, index) =>
    add([`argument ${index + 1}`], each, each.required, 'string'),
  );
  return [
    [path, { direction: 'sent', schema: { type: 'object', properties, required } }],
    ...command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((name) => partsOf(child, `${path} ${name}`)),
    ),
  ];
}
